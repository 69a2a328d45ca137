#include "scene/prism.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "geometry/outline.hpp"
#include "geometry/polygon.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using Point = Vec3<double>;

/// Anticlockwise, and without corners that repeat.
geometry::Loop read_outline(const config::Value& outline, double height) {
  const std::vector<config::Value> corners = outline.items();
  if (corners.size() < 3 || corners.size() > 1000) outline.refuse("from 3 to 1000 corners");
  geometry::Loop loop(corners.size());
  std::ranges::transform(corners, loop.begin(), [](const config::Value& corner) {
    return Point{corner.items()[0].real(), corner.items()[1].real(), 0};
  });
  try {
    loop = geometry::patches_of({loop}, 1e-6 * height).front().front();
  } catch (const InputError&) {
    outline.refuse("a polygon that encloses an area, and neither crosses nor touches itself");
  }
  double area = 0;
  for (std::size_t k = 2; k < loop.size(); ++k) {
    area += cross(loop[k - 1] - loop[0], loop[k] - loop[0]).z;
  }
  if (area < 0) std::ranges::reverse(loop);
  return loop;
}

}  // namespace

config::Key prism_key() {
  using namespace config;
  Key corner = vector3("outline", "m", "Its corners: [x, y] across z, [y, z] across x, or [z, x].");
  corner.length = 2;
  return map("prism", "A polygon, drawn out along an axis.",
             {vector3("center", "m", "Of the outline's coordinates, halfway between the ends.")
                  .or_default("[0, 0, 0]"),
              choice("along", {"x", "y", "z"}, "The axis.").or_default("z"), list_of(corner),
              real("height", "m", "From end to end.").above(0)})
      .alternative();
}

geometry::TriangleMesh read_prism(const config::Value& prism) {
  const double height = prism["height"].real();
  const geometry::Loop loop = read_outline(prism["outline"], height);
  const Point center = read_vector(prism["center"]);
  const Index count = std::ssize(loop);
  geometry::TriangleMesh mesh;
  mesh.vertices.reserve(2 * count);
  for (const double level : {-height / 2, height / 2}) {
    for (const Point& corner : loop) {
      Point place{corner.x, corner.y, level};
      if (prism["along"].is("x")) place = {level, corner.x, corner.y};
      if (prism["along"].is("y")) place = {corner.y, level, corner.x};
      mesh.vertices.push_back(center + place);
    }
  }
  for (Index k = 0; k < count; ++k) {
    const Index next = (k + 1) % count;
    mesh.faces.push_back({k, next, count + next});
    mesh.faces.push_back({k, count + next, count + k});
  }
  std::vector<Index> end(count);
  std::iota(end.rbegin(), end.rend(), 0);
  geometry::add_polygon(mesh, end);
  std::iota(end.begin(), end.end(), count);
  geometry::add_polygon(mesh, end);
  return mesh;
}

}  // namespace lissom::scene
