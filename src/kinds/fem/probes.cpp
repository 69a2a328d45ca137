#include "kinds/fem/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "geometry/triangle_mesh.hpp"
#include "scene/body_region.hpp"
#include "scene/values.hpp"

namespace lissom::kinds {
namespace {

using config::Value;

/// In heights of the element.
constexpr double farthest_outside = 0.5;

/// Barycentric coordinates; a triangle's last is zero.
std::array<double, 4> weights_in(const geometry::ElementMesh& mesh,
                                 const geometry::Element& element, const Vec3<double>& point) {
  const Vec3<double>& first = mesh.nodes[element[0]];
  const Vec3<double> a = mesh.nodes[element[1]] - first;
  const Vec3<double> b = mesh.nodes[element[2]] - first;
  const Vec3<double> c =
      mesh.dimensions == 3 ? mesh.nodes[element[3]] - first : Vec3<double>{0, 0, 1};
  const Vec3<double> offset = (point - first) / dot(a, cross(b, c));
  const Vec3<double> w{dot(offset, cross(b, c)), dot(offset, cross(c, a)),
                       dot(offset, cross(a, b))};
  return {1 - w.x - w.y - w.z, w.x, w.y, w.z};
}

/// The name becomes part of columns and of HDF5 paths.
void check_name(const Value& key, const Value& probes) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-";
  const std::string& name = key.node().name;
  if (name.empty() || name.size() > 100 ||
      lower_case(name).find_first_not_of(allowed) != std::string::npos) {
    key.fail(
        fmt::format("a probe is named \"{}\"; expected letters, digits, _ and -", excerpt(name)));
  }
  for (const char* axis : {"_x", "_y", "_z"}) {
    if (probes.has(name + axis)) {
      key.fail(
          fmt::format("the probes {0} and {0}{1} would share a metric; rename one", name, axis));
    }
  }
}

}  // namespace

std::vector<BodyProbe> read_body_probes(const Value& config, const geometry::ElementMesh& mesh,
                                        scene::Dimensions& dimensions) {
  std::vector<BodyProbe> probes;
  for (const Value& key : scene::items_of(config, "probes")) {
    check_name(key, config["probes"]);
    const Vec3<double> point = dimensions.read(key);
    BodyProbe& probe = probes.emplace_back(BodyProbe{.name = key.node().name});
    double deepest = -std::numeric_limits<double>::infinity();
    for (const geometry::Element& element : mesh.elements) {
      const std::array<double, 4> weights = weights_in(mesh, element, point);
      const double depth = *std::min_element(weights.begin(), weights.begin() + mesh.corners());
      if (depth > deepest) {
        deepest = depth;
        probe.nodes = element;
        probe.weights = weights;
      }
    }
    if (deepest < -farthest_outside) {
      const geometry::Bounds bounds = geometry::bounds_of(mesh.nodes);
      key.fail(fmt::format("{} at {} is outside the body, which reaches from {} to {}", key.path(),
                           scene::point_text(point, mesh.dimensions),
                           scene::point_text(bounds.low, mesh.dimensions),
                           scene::point_text(bounds.high, mesh.dimensions)));
    }
  }
  return probes;
}

}  // namespace lissom::kinds
