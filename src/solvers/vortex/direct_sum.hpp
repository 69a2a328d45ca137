#pragma once

#include "exec/span.hpp"
#include "solvers/vortex/biot_savart.hpp"

namespace lissom::vortex {

/// The velocity at every target from every source. The order of the sum is fixed: each tile from
/// zero, then the tiles in order from zero, then the free stream.
template <class Real, class Space>
struct DirectSum {
  Span<const Source<Real>, Space> sources;
  /// By tile, or empty if no joints are known.
  Span<const Joints, Space> joints;
  Span<const Vec3<Real>, Space> targets;
  /// The result, by target.
  Span<Vec3<Real>, Space> velocities;
  Vec3<Real> freestream;
  Real core = 0;
  Kernel kernel = Kernel::rosenhead_moore;
};

/// With its kernel's formula, as tiled_sum.hpp takes it.
template <class Formula, class Real, class Space>
struct DirectSumBy : DirectSum<Real, Space> {
  template <class T>
  HOST_DEVICE Vec3<T> tile_sum(Span<const Source<Real>, Space> tile, Index number,
                               const Vec3<T>& target) const {
    const Joints joined = this->joints.size() > 0 ? this->joints[number] : 0;
    return tile_velocity<Formula>(tile, joined, target, this->core);
  }

  HOST_DEVICE void store(Index target, const Vec3<Real>& total) const {
    this->velocities[target] = total + this->freestream;
  }
};

/// Targets over threads and SIMD lanes.
template <class Real>
void evaluate(Host host, const DirectSum<Real, Host>& sum);

/// Defined in cuda/solvers/vortex/direct_sum.cu.
template <class Real>
void launch_direct_sum(const DirectSum<Real, Device>& sum);

template <class Real>
void evaluate(Device /*device*/, const DirectSum<Real, Device>& sum) {
  if (sum.targets.size() > 0) launch_direct_sum(sum);
}

}  // namespace lissom::vortex
