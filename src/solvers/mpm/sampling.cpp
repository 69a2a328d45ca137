#include "solvers/mpm/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "geometry/distance.hpp"

namespace lissom::mpm {
namespace {

using Vector = Vec3<double>;

/// A mesh's distance field takes four bytes for each.
constexpr double most_sites = 4e8;

/// Even steps that fill an extent exactly, so that the faces of a box lie where they should.
struct Row {
  Row(double from, double to, double spacing)
      : low(from),
        count(std::max(std::round((to - from) / spacing), 1.0)),
        step((to - from) / count) {}

  double at(int k) const { return low + (k + 0.5) * step; }

  double low;
  double count;
  double step;
};

Particle moving_with(const BodyShape& body, const Vector& center, const Vector& position) {
  Particle particle;
  particle.position = position;
  particle.velocity = body.velocity + cross(body.spin, position - center);
  particle.gradient = {cross(body.spin, {1, 0, 0}), cross(body.spin, {0, 1, 0}),
                       cross(body.spin, {0, 0, 1})};
  return particle;
}

}  // namespace

double particles_in(const geometry::Shape& shape, double cell) {
  return geometry::measure(shape).volume / std::pow(cell / 2, 3);
}

void add_body(Model& model, const BodyShape& body) {
  expect(model.cell > 0, "the grid must have its cell before bodies are added");
  const double spacing = model.cell / 2;
  const auto [low, high] = geometry::bounds_of(body.shape);
  const Row x(low.x, high.x, spacing);
  const Row y(low.y, high.y, spacing);
  const Row z(low.z, high.z, spacing);
  if (const double sites = x.count * y.count * z.count; sites > most_sites) {
    throw InputError(fmt::format(
        "with cells of {:g} m the box round the body has {:.3g} places for particles; the most is "
        "{:g}, so use larger cells",
        model.cell, sites, most_sites));
  }
  const geometry::SolidField solid = geometry::distance_field(body.shape, 3, spacing, spacing);
  const geometry::Measures measures = geometry::measure(body.shape);

  const int first = model.particles();
  for (int k = 0; k < z.count; ++k) {
    for (int j = 0; j < y.count; ++j) {
      for (int i = 0; i < x.count; ++i) {
        const Vector site{x.at(i), y.at(j), z.at(k)};
        const double depth = -solid.at(site).value;
        if (depth <= 0) continue;
        model.start.particles.push_back(moving_with(body, measures.center, site));
        // None reaches out of the shape, so a body may start against another thing.
        model.radii.push_back(std::min(depth, spacing / 2));
      }
    }
  }
  const int count = model.particles() - first;
  if (count == 0) {
    throw InputError(fmt::format(
        "the body is too thin to hold a particle with cells of {:g} m; use smaller cells",
        model.cell));
  }
  model.bodies.push_back({body.law, first, count, measures.volume / count});
  model.materials.push_back(body.material);
}

}  // namespace lissom::mpm
