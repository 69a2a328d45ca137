#include "solvers/vortex/particles/pair_sum.hpp"

#include <algorithm>
#include <array>

#include "exec/loops.hpp"
#include "math/pack.hpp"
#include "solvers/vortex/planar/point_vortex.hpp"

namespace lissom::vortex {
namespace {

/// The targets of one task share each tile while it is in the first-level cache.
constexpr Index targets_per_task = 32;

/// About 20 microseconds of work. Less does not pay for waking threads.
constexpr Index fewest_pairs_for_threads = 16384;

template <class Real>
using Lanes = Vec3<typename Pack<Real>::Lanes>;

template <class Real>
void put(Lanes<Real>& lanes, Index lane, const Vec3<Real>& value) {
  lanes.x[lane] = value.x;
  lanes.y[lane] = value.y;
  lanes.z[lane] = value.z;
}

template <class Real>
Vec3<Real> lane_of(const Vec3<Pack<Real>>& pack, Index lane) {
  return {pack.x.lanes()[lane], pack.y.lanes()[lane], pack.z.lanes()[lane]};
}

/// Lanes past the end repeat the last particle.
template <class Real>
Particle<Pack<Real>> load(Span<const Particle<Real>, Host> particles) {
  Lanes<Real> positions;
  Lanes<Real> strengths;
  for (Index lane = 0; lane < Pack<Real>::width; ++lane) {
    const Particle<Real>& particle = particles[std::min(lane, particles.size() - 1)];
    put(positions, lane, particle.position);
    put(strengths, lane, particle.strength);
  }
  return {vec_cast<Pack<Real>>(positions), vec_cast<Pack<Real>>(strengths)};
}

template <class Law, class Real>
[[gnu::flatten]] void run_task(const PairSum<Law, Real, Host>& sum, Index task) {
  constexpr Index width = Pack<Real>::width;
  static_assert(targets_per_task % width == 0);
  const auto targets = sum.targets.subspan(task * targets_per_task, targets_per_task);
  const auto rates = sum.rates.subspan(task * targets_per_task, targets_per_task);
  const Index packs = (targets.size() + width - 1) / width;

  std::array<Particle<Pack<Real>>, targets_per_task / width> loaded;
  std::array<Particle<Pack<Real>>, targets_per_task / width> totals;
  for (Index p = 0; p < packs; ++p) loaded[p] = load(targets.subspan(p * width, width));
  for (Index first = 0; first < sum.sources.size(); first += particles_per_tile) {
    const auto tile = sum.sources.subspan(first, particles_per_tile);
    for (Index p = 0; p < packs; ++p) {
      accumulate(totals[p], tile_rates<Law>(tile, loaded[p], sum.core2));
    }
  }
  for (Index i = 0; i < targets.size(); ++i) {
    const Particle<Pack<Real>>& total = totals[i / width];
    rates[i] = sum.finish({lane_of(total.position, i % width), lane_of(total.strength, i % width)});
  }
}

}  // namespace

template <class Law, class Real>
void evaluate(Host host, const PairSum<Law, Real, Host>& sum) {
  if (sum.targets.size() * sum.sources.size() < fewest_pairs_for_threads) host.threads = 1;
  const Index tasks = (sum.targets.size() + targets_per_task - 1) / targets_per_task;
  for_each_task(host, tasks, [&](Index task) { run_task(sum, task); });
}

template void evaluate(Host, const PairSum<Advection, float, Host>&);
template void evaluate(Host, const PairSum<Advection, double, Host>&);
template void evaluate(Host, const PairSum<Stretching, float, Host>&);
template void evaluate(Host, const PairSum<Stretching, double, Host>&);
template void evaluate(Host, const PairSum<PointVortex, float, Host>&);
template void evaluate(Host, const PairSum<PointVortex, double, Host>&);

}  // namespace lissom::vortex
