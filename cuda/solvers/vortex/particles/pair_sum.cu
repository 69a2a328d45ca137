#include "exec/launch.cuh"

#include <cstddef>

#include "solvers/vortex/particles/pair_sum.hpp"
#include "solvers/vortex/planar/point_vortex.hpp"

namespace lissom::vortex {
namespace {

// A block has one target in each lane, the same in all its warps, and each warp takes a different
// tile, so that a few thousand targets fill a card.
constexpr int warps = 8;
constexpr int threads = warps * warp_size;
constexpr Index sources_per_round = Index{warps} * particles_per_tile;

template <class Real>
constexpr std::size_t source_bytes = sources_per_round * sizeof(Particle<Real>);

template <class Law, class Real>
__global__ void __launch_bounds__(threads) pair_sum_kernel(PairSum<Law, Real, Device> sum) {
  const auto staged = shared_span<Particle<Real>>(0, sources_per_round);
  const auto tile_sums = shared_span<Particle<Real>>(source_bytes<Real>, threads);

  const Index lane = threadIdx.x % warp_size;
  const Index warp = threadIdx.x / warp_size;
  const Index i = Index{blockIdx.x} * warp_size + lane;
  // Threads past the last target still load sources and meet the barriers.
  const bool has_target = i < sum.targets.size();
  const Particle<Real> target = has_target ? sum.targets[i] : Particle<Real>{};

  Particle<Real> total;
  for (Index first = 0; first < sum.sources.size(); first += sources_per_round) {
    const auto round = sum.sources.subspan(first, sources_per_round);
    const Index tiles = (round.size() + particles_per_tile - 1) / particles_per_tile;
    for (Index j = threadIdx.x; j < round.size(); j += threads) staged[j] = round[j];
    __syncthreads();

    if (has_target && warp < tiles) {
      const Span<const Particle<Real>, Device> loaded = staged.subspan(0, round.size());
      tile_sums[threadIdx.x] = tile_rates<Law>(
          loaded.subspan(warp * particles_per_tile, particles_per_tile), target, sum.core2);
    }
    __syncthreads();

    if (has_target && warp == 0) {
      for (Index t = 0; t < tiles; ++t) accumulate(total, tile_sums[t * warp_size + lane]);
    }
  }
  if (has_target && warp == 0) sum.rates[i] = sum.finish(total);
}

}  // namespace

template <class Law, class Real>
void launch_pair_sum(const PairSum<Law, Real, Device>& sum) {
  const Grid grid{.blocks = (sum.targets.size() + warp_size - 1) / warp_size,
                  .threads = threads,
                  .shared_bytes = source_bytes<Real> + threads * sizeof(Particle<Real>)};
  launch(pair_sum_kernel<Law, Real>, grid, sum);
}

template void launch_pair_sum(const PairSum<Advection, float, Device>&);
template void launch_pair_sum(const PairSum<Advection, double, Device>&);
template void launch_pair_sum(const PairSum<Stretching, float, Device>&);
template void launch_pair_sum(const PairSum<Stretching, double, Device>&);
template void launch_pair_sum(const PairSum<PointVortex, float, Device>&);
template void launch_pair_sum(const PairSum<PointVortex, double, Device>&);

}  // namespace lissom::vortex
