#include "solvers/vortex/direct_sum.hpp"

#include <algorithm>
#include <array>

#include "exec/loops.hpp"
#include "math/pack.hpp"

namespace lissom::vortex {
namespace {

/// The targets of one task share each tile while it is in the first-level cache.
constexpr Index targets_per_task = 32;

/// About 20 microseconds of work. Less does not pay for waking threads.
constexpr Index fewest_pairs_for_threads = 16384;

/// Lanes past the end repeat the last point.
template <class Real>
Vec3<Pack<Real>> load(Span<const Vec3<Real>, Host> points) {
  Vec3<typename Pack<Real>::Lanes> lanes;
  for (Index lane = 0; lane < Pack<Real>::width; ++lane) {
    const Vec3<Real>& point = points[std::min(lane, points.size() - 1)];
    lanes.x[lane] = point.x;
    lanes.y[lane] = point.y;
    lanes.z[lane] = point.z;
  }
  return vec_cast<Pack<Real>>(lanes);
}

template <class Real>
void store(const Vec3<Pack<Real>>& pack, Span<Vec3<Real>, Host> points) {
  const Vec3<typename Pack<Real>::Lanes> lanes{pack.x.lanes(), pack.y.lanes(), pack.z.lanes()};
  for (Index i = 0; i < points.size(); ++i) points[i] = {lanes.x[i], lanes.y[i], lanes.z[i]};
}

template <class Formula, class Real>
[[gnu::flatten]] void run_task(const DirectSum<Real, Host>& sum, Index task) {
  constexpr Index width = Pack<Real>::width;
  static_assert(targets_per_task % width == 0);
  const auto targets = sum.targets.subspan(task * targets_per_task, targets_per_task);
  const auto velocities = sum.velocities.subspan(task * targets_per_task, targets_per_task);
  const Index packs = (targets.size() + width - 1) / width;

  std::array<Vec3<Pack<Real>>, targets_per_task / width> positions;
  std::array<Vec3<Pack<Real>>, targets_per_task / width> totals;
  for (Index p = 0; p < packs; ++p) positions[p] = load(targets.subspan(p * width, width));
  for (Index t = 0; t < sum.tiles(); ++t) {
    const auto tile = sum.sources.subspan(t * tile_size, tile_size);
    const Joints joints = sum.joints.size() > 0 ? sum.joints[t] : 0;
    for (Index p = 0; p < packs; ++p) {
      totals[p] += tile_velocity<Formula>(tile, joints, positions[p], sum.core);
    }
  }
  for (Index p = 0; p < packs; ++p) {
    store(totals[p] + vec_cast<Pack<Real>>(sum.freestream), velocities.subspan(p * width, width));
  }
}

}  // namespace

template <class Real>
void evaluate(Host host, const DirectSum<Real, Host>& sum) {
  if (sum.targets.size() * sum.sources.size() < fewest_pairs_for_threads) host.threads = 1;
  const auto run =
      sum.kernel == Kernel::thesis ? run_task<Thesis, Real> : run_task<RosenheadMoore, Real>;
  const Index tasks = (sum.targets.size() + targets_per_task - 1) / targets_per_task;
  for_each_task(host, tasks, [&](Index task) { run(sum, task); });
}

template void evaluate(Host, const DirectSum<float, Host>&);
template void evaluate(Host, const DirectSum<double, Host>&);

}  // namespace lissom::vortex
