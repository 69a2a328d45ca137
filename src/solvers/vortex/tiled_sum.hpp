#pragma once

// The host's loop for a sum from every source at every target. The order of the sum is fixed: each
// tile from zero, then the tiles in order from zero. A sum is like this, where Value is Vec3 or
// Particle, and T is Real or a pack:
//
//   struct Sum {
//     Span<const Item, Space> sources;
//     Span<const Value<Real>, Space> targets;
//     Value<T> tile_sum(Span<const Item, Space> tile, Index number, const Value<T>& target) const;
//     void store(Index target, const Value<Real>& total) const;
//   };
//
// cuda/solvers/vortex/tiled_sum.cuh has the device's loop.

#include <algorithm>
#include <array>
#include <bit>

#include "exec/loops.hpp"
#include "math/pack.hpp"
#include "solvers/vortex/mesh.hpp"

namespace lissom::vortex {

/// The targets of one task share each tile while it is in the first-level cache.
inline constexpr Index targets_per_task = 32;

/// One value in each lane. Lanes past the end repeat the last.
template <template <class> class Value, class Real>
Value<Pack<Real>> packed(Span<const Value<Real>, Host> values) {
  constexpr std::size_t parts = sizeof(Value<Real>) / sizeof(Real);
  std::array<typename Pack<Real>::Lanes, parts> lanes;
  for (Index lane = 0; lane < Pack<Real>::width; ++lane) {
    const auto value =
        std::bit_cast<std::array<Real, parts>>(values[std::min(lane, values.size() - 1)]);
    for (std::size_t part = 0; part < parts; ++part) lanes[part][lane] = value[part];
  }
  return std::bit_cast<Value<Pack<Real>>>(lanes);
}

template <template <class> class Value, class Real>
Value<Real> lane_of(const Value<Pack<Real>>& pack, Index lane) {
  constexpr std::size_t parts = sizeof(Value<Real>) / sizeof(Real);
  const auto lanes = std::bit_cast<std::array<typename Pack<Real>::Lanes, parts>>(pack);
  std::array<Real, parts> value;
  for (std::size_t part = 0; part < parts; ++part) value[part] = lanes[part][lane];
  return std::bit_cast<Value<Real>>(value);
}

template <class Real, class Sum>
[[gnu::flatten]] void run_tiled_task(const Sum& sum, Index first) {
  constexpr Index width = Pack<Real>::width;
  static_assert(targets_per_task % width == 0);
  const auto targets = sum.targets.subspan(first, targets_per_task);
  const Index packs = (targets.size() + width - 1) / width;

  using Packed = decltype(packed(targets));
  std::array<Packed, targets_per_task / width> loaded;
  std::array<Packed, targets_per_task / width> totals;
  for (Index p = 0; p < packs; ++p) loaded[p] = packed(targets.subspan(p * width, width));
  for (Index t = 0; t * tile_size < sum.sources.size(); ++t) {
    const auto tile = sum.sources.subspan(t * tile_size, tile_size);
    for (Index p = 0; p < packs; ++p) totals[p] += sum.tile_sum(tile, t, loaded[p]);
  }
  for (Index i = 0; i < targets.size(); ++i) {
    sum.store(first + i, lane_of(totals[i / width], i % width));
  }
}

/// Targets over threads and SIMD lanes.
template <class Real, class Sum>
void run_tiled_sum(Host host, const Sum& sum) {
  // About 20 microseconds of work. Less does not pay for waking threads.
  constexpr Index fewest_pairs_for_threads = 16384;
  if (sum.targets.size() * sum.sources.size() < fewest_pairs_for_threads) host.threads = 1;
  const Index tasks = (sum.targets.size() + targets_per_task - 1) / targets_per_task;
  for_each_task(host, tasks,
                [&](Index task) { run_tiled_task<Real>(sum, task * targets_per_task); });
}

}  // namespace lissom::vortex
