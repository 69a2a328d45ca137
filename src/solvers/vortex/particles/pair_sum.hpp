#pragma once

#include "exec/span.hpp"
#include "solvers/vortex/particles/particle.hpp"

namespace lissom::vortex {

template <class T>
HOST_DEVICE void operator+=(Particle<T>& total, const Particle<T>& part) {
  total.position += part.position;
  total.strength += part.strength;
}

/// The rates of every target from every source, by a law. The order of the sum is fixed: each tile
/// from zero, then the tiles in order from zero.
template <class Law, class Real, class Space>
struct PairSum {
  Span<const Particle<Real>, Space> sources;
  Span<const Particle<Real>, Space> targets;
  /// The result, by target.
  Span<Particle<Real>, Space> rates;
  Vec3<Real> freestream;
  Real core2 = 0;

  template <class T>
  HOST_DEVICE Particle<T> tile_sum(Span<const Particle<Real>, Space> tile, Index /*number*/,
                                   const Particle<T>& target) const {
    Particle<T> sum;
    const int count = static_cast<int>(tile.size());
    for (int j = 0; j < count; ++j) Law::add(sum, tile[j], target, core2);
    return sum;
  }

  HOST_DEVICE void store(Index target, const Particle<Real>& total) const {
    const auto factor = static_cast<Real>(Law::factor);
    rates[target] = {fma(factor, total.position, freestream), factor * total.strength};
  }
};

/// Targets over threads and SIMD lanes.
template <class Law, class Real>
void evaluate(Host host, const PairSum<Law, Real, Host>& sum);

/// Defined in cuda/solvers/vortex/particles/pair_sum.cu.
template <class Law, class Real>
void launch_pair_sum(const PairSum<Law, Real, Device>& sum);

template <class Law, class Real>
void evaluate(Device /*device*/, const PairSum<Law, Real, Device>& sum) {
  if (sum.targets.size() > 0) launch_pair_sum(sum);
}

}  // namespace lissom::vortex
