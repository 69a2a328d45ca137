#include "exec/launch.cuh"

#include <cstddef>

#include "solvers/vortex/direct_sum.hpp"

namespace lissom::vortex {
namespace {

// A block has one target in each lane, the same in all its warps, and each warp takes a different
// tile. So 8,192 targets make 2,048 warps, where a thread per target would make 256.
constexpr int warps = 8;
constexpr int threads = warps * warp_size;
constexpr Index sources_per_round = Index{warps} * tile_size;

template <class Real>
constexpr std::size_t source_bytes = sources_per_round * sizeof(Source<Real>);

template <class Formula, class Real>
__global__ void __launch_bounds__(threads) direct_sum_kernel(DirectSum<Real, Device> sum) {
  const auto staged = shared_span<Source<Real>>(0, sources_per_round);
  const auto tile_sums = shared_span<Vec3<Real>>(source_bytes<Real>, threads);

  const Index lane = threadIdx.x % warp_size;
  const Index warp = threadIdx.x / warp_size;
  const Index i = Index{blockIdx.x} * warp_size + lane;
  // Threads past the last target still load sources and meet the barriers.
  const bool has_target = i < sum.targets.size();
  const Vec3<Real> target = has_target ? sum.targets[i] : Vec3<Real>{};

  Vec3<Real> total;
  for (Index first_tile = 0; first_tile < sum.tiles(); first_tile += warps) {
    const auto round = sum.sources.subspan(first_tile * tile_size, sources_per_round);
    const Index tiles = (round.size() + tile_size - 1) / tile_size;
    for (Index j = threadIdx.x; j < round.size(); j += threads) staged[j] = round[j];
    __syncthreads();

    if (has_target && warp < tiles) {
      const Joints joints = sum.joints.size() > 0 ? sum.joints[first_tile + warp] : 0;
      const Span<const Source<Real>, Device> loaded = staged.subspan(0, round.size());
      tile_sums[threadIdx.x] = tile_velocity<Formula>(loaded.subspan(warp * tile_size, tile_size),
                                                      joints, target, sum.core);
    }
    __syncthreads();

    if (has_target && warp == 0) {
      for (Index t = 0; t < tiles; ++t) total += tile_sums[t * warp_size + lane];
    }
  }
  if (has_target && warp == 0) sum.velocities[i] = total + sum.freestream;
}

}  // namespace

template <class Real>
void launch_direct_sum(const DirectSum<Real, Device>& sum) {
  const Grid grid{.blocks = (sum.targets.size() + warp_size - 1) / warp_size,
                  .threads = threads,
                  .shared_bytes = source_bytes<Real> + threads * sizeof(Vec3<Real>)};
  if (sum.kernel == Kernel::thesis) {
    launch(direct_sum_kernel<Thesis, Real>, grid, sum);
  } else {
    launch(direct_sum_kernel<RosenheadMoore, Real>, grid, sum);
  }
}

template void launch_direct_sum(const DirectSum<float, Device>&);
template void launch_direct_sum(const DirectSum<double, Device>&);

}  // namespace lissom::vortex
