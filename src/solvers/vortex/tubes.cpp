#include "solvers/vortex/tubes.hpp"

#include <numbers>

namespace lissom::vortex {

std::vector<Segment> filament(const geometry::Curve& curve, double circulation, Index segments) {
  const auto vertex = [&](Index j) {
    return curve.at(curve.length() * (static_cast<double>(j) / static_cast<double>(segments)));
  };
  std::vector<Segment> chain(segments);
  for (Index j = 0; j < segments; ++j) {
    chain[j] = {.start = vertex(j), .end = vertex(j + 1), .circulation = circulation};
  }
  return chain;
}

std::vector<Segment> scattered_tube(const geometry::Curve& curve, double circulation,
                                    Index segments, const Scatter& scatter, RandomKey random) {
  const double stretch = curve.length() / static_cast<double>(segments);
  const double half = scatter.length / 2;
  const double deviation = scatter.radius / std::numbers::sqrt2;
  // Each end is moved across the curve's own direction there, so that segments on the outside of
  // a bend are longer, as the vortex lines are.
  const auto beside = [&](double distance, const Vec3<double>& offset) {
    const Vec3<double> along = curve.at(distance + half) - curve.at(distance - half);
    const double squared = dot(along, along);
    return curve.at(distance) + offset - (squared > 0 ? dot(offset, along) / squared : 0) * along;
  };
  const auto next = [&] {
    ++random.element;
    return random;
  };

  random.element = 0;
  std::vector<Segment> cloud(segments);
  for (Index j = 0; j < segments; ++j) {
    const double middle = (static_cast<double>(j) + uniform(next())) * stretch;
    const Vec3<double> offset =
        deviation * Vec3<double>{normal(next()), normal(next()), normal(next())};
    cloud[j] = {.start = beside(middle - half, offset),
                .end = beside(middle + half, offset),
                .circulation = circulation * stretch / scatter.length};
  }
  return cloud;
}

}  // namespace lissom::vortex
