#pragma once

// Clouds that are hard for a tree, and short cuts to sum over them.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <string_view>
#include <vector>

#include "exec/buffer.hpp"
#include "solvers/vortex/summer.hpp"

namespace lissom::vortex {

using Vec = Vec3<double>;
using Method = Summation::Method;

struct Cloud {
  std::vector<Segment> segments;
  std::vector<Vec> targets;
  double core = 0.01;
  Vec freestream;
};

class Dice {
 public:
  double uniform() { return std::uniform_real_distribution<double>()(random_); }
  double normal() { return normal_(random_); }
  Vec in_cube() { return {uniform(), uniform(), uniform()}; }
  Vec in_blob() { return {normal(), normal(), normal()}; }

 private:
  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
};

/// Short random segments, and as many targets, at the points that `place(dice)` draws.
template <class Place>
Cloud scattered(Index count, const Place& place) {
  Dice dice;
  Cloud cloud;
  for (Index i = 0; i < count; ++i) {
    const Vec start = place(dice);
    cloud.segments.push_back({start, start + 0.003 * dice.in_blob(), dice.normal()});
    cloud.targets.push_back(place(dice));
  }
  return cloud;
}

inline Cloud cube(Index count) {
  return scattered(count, [](Dice& dice) { return dice.in_cube(); });
}

/// Five blobs, each a quarter as wide as the last, in a thin halo.
inline Cloud clustered(Index count) {
  return scattered(count, [](Dice& dice) {
    const double blob = std::floor(5.2 * dice.uniform());
    if (blob == 5) return 10.0 * dice.in_blob();
    return Vec{blob, std::sin(blob), 0} + 0.3 * std::pow(4, -blob) * dice.in_blob();
  });
}

/// A unit ring seen from its own vertices, where the velocity is far less than just beside them.
inline Cloud filament(Index count) {
  const auto vertex = [count](Index i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(count);
    return Vec{std::cos(angle), 0.6 * std::sin(angle), 0.8 * std::sin(angle)};
  };
  Cloud cloud;
  for (Index i = 0; i < count; ++i) {
    cloud.segments.push_back({vertex(i), vertex((i + 1) % count), 1});
    cloud.targets.push_back(vertex(i));
  }
  return cloud;
}

template <class Real>
struct Outcome {
  std::vector<Vec3<Real>> velocities;
  double sampled_error = 0;
};

template <class Real, class Space>
Outcome<Real> sum_with(Summer<Real, Space>& summer, const Cloud& cloud) {
  std::vector<Source<Real>> sources;
  sources.reserve(cloud.segments.size());
  for (const auto& [start, end, circulation] : cloud.segments) {
    sources.push_back(make_source(vec_cast<Real>(start), vec_cast<Real>(end), Real(circulation)));
  }
  std::vector<Vec3<Real>> targets(cloud.targets.size());
  std::ranges::transform(cloud.targets, targets.begin(), vec_cast<Real, double>);
  const auto source_buffer = Buffer<Source<Real>, Space>::uploaded(sources);
  const auto target_buffer = Buffer<Vec3<Real>, Space>::uploaded(targets);
  Buffer<Vec3<Real>, Space> velocities(target_buffer.size());
  summer.sum(source_buffer.span(), {}, static_cast<Real>(cloud.core), target_buffer.span(),
             vec_cast<Real>(cloud.freestream), velocities.span());
  return {velocities.download(), summer.last_error()};
}

/// A summer on one rank, with all that it refers to.
template <class Real, class Space = Host>
struct Lone {
  explicit Lone(Method method, double tolerance = 1e-3, Space space = {})
      : summer(space, {method, tolerance}, Kernel::rosenhead_moore, *ranks, counters) {}
  Outcome<Real> operator()(const Cloud& cloud) { return sum_with(summer, cloud); }

  std::unique_ptr<Communicator> ranks = lone_rank();
  Counters counters;
  Summer<Real, Space> summer;
};

inline double work_of(const Counters& counters, std::string_view phase) {
  const std::vector<PhaseTotal> totals = counters.totals();
  const auto total = std::ranges::find(totals, phase, &PhaseTotal::name);
  return total == totals.end() ? 0 : total->work;
}

template <class Real>
double relative_error(const Outcome<Real>& outcome, const Outcome<Real>& exact) {
  double errors = 0;
  double squares = 0;
  for (std::size_t i = 0; i < exact.velocities.size(); ++i) {
    const Vec velocity = vec_cast<double>(exact.velocities[i]);
    const Vec error = vec_cast<double>(outcome.velocities[i]) - velocity;
    errors += dot(error, error);
    squares += dot(velocity, velocity);
  }
  return std::sqrt(errors / squares);
}

}  // namespace lissom::vortex
