#include "kinds/fem/forces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "geometry/triangle_mesh.hpp"
#include "kinds/fem/region.hpp"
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
  const std::vector<Index> nodes = BodyRegion(load, mesh, dimensions).nodes();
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

Index nearest_node(const Value& end, const ElementMesh& mesh, scene::Dimensions& dimensions) {
  const Vec3<double> point = dimensions.read(end);
  const auto distance = [&](const Vec3<double>& node) { return norm(node - point); };
  const auto nearest = std::ranges::min_element(mesh.nodes, {}, distance);
  const Index node = nearest - mesh.nodes.begin();
  double longest_edge = 0;
  for (const geometry::Element& element : mesh.elements) {
    if (std::ranges::count(element, node) == 0) continue;
    for (int k = 0; k < mesh.corners(); ++k) {
      longest_edge = std::max(longest_edge, norm(mesh.nodes[element[k]] - *nearest));
    }
  }
  if (distance(*nearest) > longest_edge) {
    end.fail(
        fmt::format("{} is {:.3g} m from the nearest node, at {}; expected a point of the body",
                    end.path(), distance(*nearest), scene::point_text(*nearest, mesh.dimensions)));
  }
  return node;
}

fem::Spring read_spring(const Value& key, const ElementMesh& mesh, scene::Dimensions& dimensions) {
  const Index from = nearest_node(key["from"], mesh, dimensions);
  const Index to = nearest_node(key["to"], mesh, dimensions);
  const double length = norm(mesh.nodes[to] - mesh.nodes[from]);
  if (length == 0) {
    key.fail(fmt::format("both ends of {} are nearest to the node at {}; expected two nodes",
                         key.path(), scene::point_text(mesh.nodes[from], mesh.dimensions)));
  }
  return {.nodes = {from, to},
          .stiffness = key["stiffness"].real(),
          .damping = key["damping"].real(),
          .rest_length = key.has("rest_length") ? key["rest_length"].real() : length};
}

fem::Floor read_floor(const Value& key, const ElementMesh& mesh) {
  const Vec3<double> up = mesh.dimensions == 2 ? Vec3<double>{0, 1, 0} : Vec3<double>{0, 0, 1};
  const geometry::Bounds bounds = geometry::bounds_of(mesh.nodes);
  const double lowest = dot(up, bounds.low);
  const double height = key["height"].real();
  // A body that was turned or scaled to stand on the floor may be a rounding error below it.
  if (height - lowest > rounding_of(mesh)) {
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
  for (const Value& spring : scene::items_of(config, "springs")) {
    model.springs.push_back(read_spring(spring, mesh, dimensions));
  }
  if (config.has("floor")) model.floor = read_floor(config["floor"], mesh);
}

}  // namespace lissom::kinds
