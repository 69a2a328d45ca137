#pragma once

// What comes after the tree's sum: the comparison of some targets with the direct sum, and the
// return to the caller's order.

#include <cstdint>

#include "exec/span.hpp"
#include "math/vec3.hpp"

namespace lissom::vortex::tree {

/// Sample s is one of the sorted targets in the s-th of equal stretches, so the samples cover the
/// tree evenly. Its place within the stretch follows the golden ratio, and so no pattern of leaves.
HOST_DEVICE inline Index sampled_target(Index sample, Index samples, Index targets) {
  const Index first = sample * targets / samples;
  const Index stretch = (sample + 1) * targets / samples - first;
  const Index fraction = static_cast<std::uint32_t>((sample + 1) * 0x9e3779b9);
  return first + ((fraction * stretch) >> 32);
}

template <class Real, class Space>
struct PickSample {
  Span<const Vec3<Real>, Space> targets;
  Span<Vec3<Real>, Space> samples;

  HOST_DEVICE void operator()(Index s) const {
    samples[s] = targets[sampled_target(s, samples.size(), targets.size())];
  }
};

struct Squares {
  /// Over the samples.
  double error = 0;
  /// Over all targets, since a few of them often hold most of it.
  double velocity = 0;
};

/// Leaves out what is not finite in the direct sum either.
template <class Real, class Space>
struct SumSquares {
  using Value = Squares;

  Span<const Vec3<Real>, Space> velocities;
  /// By sample.
  Span<const Vec3<Real>, Space> exact;

  HOST_DEVICE Value operator()(Index i) const {
    Squares squares;
    const Vec3<double> velocity = vec_cast<double>(velocities[i]);
    if (is_finite(velocity)) squares.velocity = dot(velocity, velocity);
    if (i < exact.size() && is_finite(exact[i])) {
      const Index target = sampled_target(i, exact.size(), velocities.size());
      const Vec3<double> error = vec_cast<double>(velocities[target]) - vec_cast<double>(exact[i]);
      squares.error = dot(error, error);
    }
    return squares;
  }

  HOST_DEVICE static Value combine(const Value& a, const Value& b) {
    return {a.error + b.error, a.velocity + b.velocity};
  }
};

template <class Real, class Space>
struct Unsort {
  Span<const Index, Space> order;
  Span<const Vec3<Real>, Space> induced;
  Vec3<Real> freestream;
  Span<Vec3<Real>, Space> velocities;

  HOST_DEVICE void operator()(Index i) const { velocities[order[i]] = induced[i] + freestream; }
};

}  // namespace lissom::vortex::tree
