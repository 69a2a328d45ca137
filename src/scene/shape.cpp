#include "scene/shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "formats/mesh_file.hpp"
#include "geometry/closed_mesh.hpp"
#include "geometry/motion.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using config::Value;

geometry::Box read_box(const Value& box) {
  const Vec3<double> size = read_vector(box["size"]);
  if (std::min({size.x, size.y, size.z}) <= 0) box["size"].refuse("three lengths > 0");
  return {read_vector(box["center"]), size};
}

geometry::Torus read_torus(const Value& torus) {
  const double radius = torus["radius"].real();
  if (torus["tube_radius"].real() >= radius) {
    torus["tube_radius"].refuse(fmt::format("less than the radius, {}", radius));
  }
  return {read_vector(torus["center"]), read_direction(torus["axis"]), radius,
          torus["tube_radius"].real()};
}

void place(geometry::TriangleMesh& mesh, const Value& shape) {
  const double scale = shape.has("scale") ? shape["scale"].real() : 1;
  geometry::Pose<double> pose;
  if (shape.has("rotate")) {
    const double angle = shape["rotate"]["angle_deg"].real() * std::numbers::pi / 180;
    pose.rotation = geometry::rotation_by(angle * read_direction(shape["rotate"]["axis"]));
  }
  const Vec3<double> origin =
      shape.has("center") ? geometry::bounds_of(mesh.vertices).center() : Vec3<double>{};
  if (shape.has("center")) pose.position = read_vector(shape["center"]);
  if (shape.has("translate")) pose.position += read_vector(shape["translate"]);
  for (Vec3<double>& vertex : mesh.vertices) vertex = pose.to_world(scale * (vertex - origin));
}

geometry::TriangleMesh read_file(const Value& shape, std::vector<std::string>& warnings) {
  const std::filesystem::path path = shape["file"].file();
  const geometry::TriangleMesh faces = formats::read_mesh(path);
  geometry::ClosedMesh closed;
  try {
    closed = close_mesh(faces);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: the mesh {}", path.string(), error.what()));
  }
  if (closed.turned_faces == std::ssize(closed.mesh.faces)) {
    warnings.push_back(fmt::format("{} was inside out, and has been turned", path.string()));
  } else if (closed.turned_faces > 0) {
    warnings.push_back(fmt::format("{}: {} of {} faces pointed inwards, and have been turned",
                                   path.string(), closed.turned_faces, closed.mesh.faces.size()));
  }
  place(closed.mesh, shape);
  return std::move(closed.mesh);
}

}  // namespace

config::Key shape_key() {
  using namespace config;
  const Key center = vector3("center", "m", "Its centre.").or_default("[0, 0, 0]");
  const Key axis = vector3("axis", "1", "Of any length but zero.").or_default("[0, 0, 1]");
  return map(
      "shape", "A solid, where it is at time zero.",
      {map("sphere", "A sphere.", {center, real("radius", "m", "Its radius.").above(0)})
           .alternative(),
       map("box", "A box with its edges along x, y and z.",
           {center, vector3("size", "m", "The lengths of its edges.")})
           .alternative(),
       map("cylinder", "A cylinder with flat ends.",
           {center, axis, real("radius", "m", "Its radius.").above(0),
            real("height", "m", "From end to end.").above(0)})
           .alternative(),
       map("torus", "A ring of round section.",
           {center, axis,
            real("radius", "m", "From its centre to the middle of its tube.").above(0),
            real("tube_radius", "m", "Less than radius.").above(0)})
           .alternative(),
       file("file", "A closed surface, as OBJ or STL.").alternative(),
       real("scale", "m", "For a file: the length of its unit, such as 0.001. Otherwise 1.")
           .above(0)
           .optional(),
       vector3("center", "m",
               "For a file: where the middle of its bounding box goes. Otherwise it keeps its "
               "origin.")
           .optional(),
       map("rotate", "For a file: a rotation about center, or else about the origin.",
           {axis, real("angle_deg", "degrees", "Anticlockwise about the axis.")})
           .optional(),
       vector3("translate", "m", "For a file: a shift, made last.").optional()});
}

geometry::Shape read_shape(const Value& shape, std::vector<std::string>& warnings) {
  if (shape.has("file")) return read_file(shape, warnings);
  for (const char* name : {"scale", "center", "rotate", "translate"}) {
    if (!shape.has(name)) continue;
    shape[name].fail(
        fmt::format("{} places a file; a primitive takes its size and its center from "
                    "its own keys",
                    shape[name].path()));
  }
  if (shape.has("box")) return read_box(shape["box"]);
  if (shape.has("torus")) return read_torus(shape["torus"]);
  if (shape.has("sphere")) {
    return geometry::Sphere{read_vector(shape["sphere"]["center"]),
                            shape["sphere"]["radius"].real()};
  }
  const Value cylinder = shape["cylinder"];
  return geometry::Cylinder{read_vector(cylinder["center"]), read_direction(cylinder["axis"]),
                            cylinder["radius"].real(), cylinder["height"].real()};
}

}  // namespace lissom::scene
