#include "kinds/fem/forces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "geometry/triangle_mesh.hpp"
#include "scene/body_region.hpp"
#include "scene/soft_body.hpp"
#include "scene/values.hpp"
#include "scene/vectors.hpp"

namespace lissom::kinds {
namespace {

using config::Value;
using geometry::BoundaryFace;
using geometry::ElementMesh;

/// Equal parts on the corners of a face are what a uniform traction gives linear elements.
void add_load(const Value& load, const ElementMesh& mesh, const std::vector<BoundaryFace>& surface,
              scene::Dimensions& dimensions, std::vector<Vec3<double>>& loads) {
  const std::vector<Index> nodes = scene::BodyRegion(load, mesh, dimensions).nodes();
  const auto corners = [&](const BoundaryFace& face) {
    return std::span(face.nodes).first(mesh.dimensions);
  };
  std::vector<BoundaryFace> faces;
  double area = 0;
  for (const BoundaryFace& face : surface) {
    const auto inside = [&](Index node) { return std::ranges::binary_search(nodes, node); };
    if (!std::ranges::all_of(corners(face), inside)) continue;
    faces.push_back(face);
    area += norm(area_vector(mesh, face));
  }
  const bool presses = load.has("pressure");
  if (presses && faces.empty()) {
    load.fail(load.path() + " has no whole face of the surface for its pressure; widen the region");
  }
  const Vec3<double> force = scene::read_or_zero(load, "force", dimensions);
  for (const BoundaryFace& face : faces) {
    const Vec3<double> outward = area_vector(mesh, face);
    const Vec3<double> part =
        presses ? -load["pressure"].real() * outward : norm(outward) / area * force;
    for (const Index node : corners(face))
      loads[node] += part / static_cast<double>(mesh.dimensions);
  }
  if (!faces.empty()) return;
  for (const Index node : nodes) loads[node] += force / static_cast<double>(nodes.size());
}

fem::Floor read_floor(const Value& key, const ElementMesh& mesh) {
  const Vec3<double> up = mesh.dimensions == 2 ? Vec3<double>{0, 1, 0} : Vec3<double>{0, 0, 1};
  const geometry::Bounds bounds = geometry::bounds_of(mesh.nodes);
  const double lowest = dot(up, bounds.low);
  const double height = key["height"].real();
  // A body that was turned or scaled to stand on the floor may be a rounding error below it.
  if (height - lowest > scene::rounding_of(mesh)) {
    key["height"].refuse(fmt::format("at most {}, where the body's lowest node is", lowest));
  }
  return {.normal = up, .height = std::min(height, lowest), .friction = key["friction"].real()};
}

}  // namespace

void read_body_forces(const Value& config, scene::Dimensions& dimensions, fem::Model& model) {
  const ElementMesh& mesh = *model.mesh;
  model.gravity = scene::read_or_zero(config, "gravity", dimensions);
  model.drag = config["drag"].real();
  if (const std::vector<Value> loads = scene::items_of(config, "loads"); !loads.empty()) {
    const std::vector<BoundaryFace> surface = boundary_faces(mesh);
    model.loads.resize(mesh.nodes.size());
    for (const Value& load : loads) add_load(load, mesh, surface, dimensions, model.loads);
  }
  scene::read_springs(config, dimensions, model);
  if (config.has("floor")) model.floor = read_floor(config["floor"], mesh);
}

}  // namespace lissom::kinds
