#include "solvers/implicit_rod/surface.hpp"

#include <cmath>

namespace lissom::implicit_rod {
namespace {

/// A quadratic B-spline over three samples of a row.
struct Spline {
  Index first;
  std::array<double, 3> weights;
  std::array<double, 3> slopes;
};

Spline spline_at(double cells) {
  const double middle = std::floor(cells + 0.5);
  const double t = cells - middle;
  return {static_cast<Index>(middle) - 1,
          {(0.5 - t) * (0.5 - t) / 2, 0.75 - t * t, (0.5 + t) * (0.5 + t) / 2},
          {t - 0.5, -2 * t, t + 0.5}};
}

}  // namespace

// Linear interpolation has a kink at each face of a cell, where no force may balance a rod.
geometry::Distance<double> distance_to(const rigid::Body& body, const Vector& point) {
  if (!body.grid) return body.distance(point);
  const Vec3<Index>& counts = body.field.counts;
  const Vector cells = (point - body.field.origin) / body.field.spacing;
  const auto within = [](double at, Index count) {
    return at > 0.5 && at + 0.5 < static_cast<double>(count - 1);
  };
  if (!within(cells.x, counts.x) || !within(cells.y, counts.y) || !within(cells.z, counts.z)) {
    return body.distance(point);
  }
  const Spline x = spline_at(cells.x);
  const Spline y = spline_at(cells.y);
  const Spline z = spline_at(cells.z);
  double value = 0;
  Vector slope;
  for (int k = 0; k < 3; ++k) {
    for (int j = 0; j < 3; ++j) {
      const Index row = ((z.first + k) * counts.y + y.first + j) * counts.x + x.first;
      double mean = 0;
      double rise = 0;
      for (int i = 0; i < 3; ++i) {
        mean += x.weights[i] * body.grid->samples[row + i];
        rise += x.slopes[i] * body.grid->samples[row + i];
      }
      value += mean * y.weights[j] * z.weights[k];
      slope += Vector{rise * y.weights[j] * z.weights[k], mean * y.slopes[j] * z.weights[k],
                      mean * y.weights[j] * z.slopes[k]};
    }
  }
  // Midway between two surfaces any direction will do.
  return {body.field.spacing * value, norm(slope) > 1e-9 ? slope : body.distance(point).normal};
}

}  // namespace lissom::implicit_rod
