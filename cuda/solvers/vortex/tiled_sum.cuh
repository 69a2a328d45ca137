#pragma once

// The device's loop for the sums that solvers/vortex/tiled_sum.hpp describes, with the same bits.

#include "exec/launch.cuh"

#include "solvers/vortex/mesh.hpp"

namespace lissom::vortex {

// A block has one target in each lane, the same in all its warps, and each warp takes a different
// tile. So 8,192 targets make 2,048 warps, where a thread per target would make 256.
inline constexpr int tiles_per_round = 8;
inline constexpr int tiled_threads = tiles_per_round * warp_size;
inline constexpr Index sources_per_round = Index{tiles_per_round} * tile_size;

template <class Item, class Value, class Sum>
__global__ void __launch_bounds__(tiled_threads) tiled_sum_kernel(Sum sum) {
  const auto staged = shared_span<Item>(0, sources_per_round);
  const auto tile_sums = shared_span<Value>(sources_per_round * sizeof(Item), tiled_threads);

  const Index lane = threadIdx.x % warp_size;
  const Index warp = threadIdx.x / warp_size;
  const Index i = Index{blockIdx.x} * warp_size + lane;
  // Threads past the last target still load sources and meet the barriers.
  const bool has_target = i < sum.targets.size();
  const Value target = has_target ? sum.targets[i] : Value{};

  Value total;
  for (Index first = 0; first < sum.sources.size(); first += sources_per_round) {
    const auto round = sum.sources.subspan(first, sources_per_round);
    const Index tiles = (round.size() + tile_size - 1) / tile_size;
    for (Index j = threadIdx.x; j < round.size(); j += tiled_threads) staged[j] = round[j];
    __syncthreads();

    if (has_target && warp < tiles) {
      const Span<const Item, Device> loaded = staged.subspan(0, round.size());
      tile_sums[threadIdx.x] = sum.tile_sum(loaded.subspan(warp * tile_size, tile_size),
                                            first / tile_size + warp, target);
    }
    __syncthreads();

    if (has_target && warp == 0) {
      for (Index t = 0; t < tiles; ++t) total += tile_sums[t * warp_size + lane];
    }
  }
  if (has_target && warp == 0) sum.store(i, total);
}

/// `Item` is the type of a source, and `Value` that of a target.
template <class Item, class Value, class Sum>
void launch_tiled_sum(const Sum& sum) {
  const Grid grid{.blocks = (sum.targets.size() + warp_size - 1) / warp_size,
                  .threads = tiled_threads,
                  .shared_bytes = sources_per_round * sizeof(Item) + tiled_threads * sizeof(Value)};
  launch(tiled_sum_kernel<Item, Value, Sum>, grid, sum);
}

}  // namespace lissom::vortex
