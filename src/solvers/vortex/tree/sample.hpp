#pragma once

// What comes after the tree's sum: the comparison of some targets with the direct sum, and the
// return to the caller's order.

#include <cmath>
#include <cstdint>

#include "exec/span.hpp"
#include "solvers/vortex/tree/cell.hpp"

namespace lissom::vortex::tree {

/// Leaves out what is not finite.
template <class Real, class Space>
struct SquaredSpeed {
  using Value = double;

  Span<const Vec3<Real>, Space> velocities;

  HOST_DEVICE Value operator()(Index i) const {
    const Vec3<double> velocity = vec_cast<double>(velocities[i]);
    return is_finite(velocity) ? dot(velocity, velocity) : 0;
  }

  HOST_DEVICE static Value combine(const Value& a, const Value& b) { return a + b; }
};

/// A target's chance of being sampled. Two thirds of all weight lie evenly on the targets. The rest
/// follows the squared speed, since a few fast targets can hold nearly all the error. Weights are
/// whole numbers, so that their sums do not depend on the order.
template <class Real, class Space>
struct Weigh {
  static constexpr Index unit = 65536;

  SquaredSpeed<Real, Space> square;
  /// 0 makes the weights equal.
  double mean_square = 0;
  Span<Index, Space> weights;

  HOST_DEVICE void operator()(Index i) const {
    const double share = square(i) / mean_square;
    weights[i] = 2 * unit + (std::isfinite(share) ? static_cast<Index>(unit * share) : 0);
  }
};

struct Sample {
  Index target = 0;
  /// How many targets it stands for.
  double worth = 0;
};

/// Sample s lies in the s-th of stretches of equal weight along the sorted targets, so the samples
/// cover the tree. Its place in the stretch follows the golden ratio, and so no pattern of leaves.
template <class Real, class Space>
struct PickSample {
  Span<const Index, Space> weights_before;
  Index total = 0;
  Span<const Vec3<Real>, Space> targets;
  Span<Sample, Space> samples;
  Span<Vec3<Real>, Space> points;

  HOST_DEVICE void operator()(Index s) const {
    const Index stretch = total / samples.size();
    const double fraction = 0x1p-32 * static_cast<std::uint32_t>((s + 1) * 0x9e3779b9);
    const Index wanted = s * stretch + static_cast<Index>(fraction * static_cast<double>(stretch));
    const Index next = count_below(weights_before, wanted + 1);
    const Index weight =
        (next < targets.size() ? weights_before[next] : total) - weights_before[next - 1];
    samples[s] = {next - 1, static_cast<double>(stretch) / static_cast<double>(weight)};
    points[s] = targets[next - 1];
  }
};

/// Over the samples, it adds up to an estimate of the sum over all targets. It leaves out what is
/// not finite in the direct sum either.
template <class Real, class Space>
struct SquaredError {
  using Value = double;

  Span<const Vec3<Real>, Space> velocities;
  Span<const Sample, Space> samples;
  /// By sample.
  Span<const Vec3<Real>, Space> exact;

  HOST_DEVICE Value operator()(Index s) const {
    if (!is_finite(exact[s])) return 0;
    const Sample sample = samples[s];
    const Vec3<double> error =
        vec_cast<double>(velocities[sample.target]) - vec_cast<double>(exact[s]);
    return sample.worth * dot(error, error);
  }

  HOST_DEVICE static Value combine(const Value& a, const Value& b) { return a + b; }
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
