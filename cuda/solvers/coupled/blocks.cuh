#pragma once

// A case in each block, which takes all the steps of a launch.

#include "exec/launch.cuh"

#include "solvers/coupled/program.hpp"

namespace lissom::coupled {

struct BlockTeam {
  __device__ static bool is_one() { return false; }
  __device__ static void wait() { __syncthreads(); }

  template <class Task>
  __device__ static void each(int count, const Task& task) {
    for (auto i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) {
      task(i);
    }
    wait();
  }

  template <class Task>
  __device__ static void alone(const Task& task) {
    if (threadIdx.x == 0) task();
    wait();
  }

  template <class Task>
  __device__ static void in_turn(int count, const Task& task) {
    alone([&] {
      for (int i = 0; i < count; ++i) task(i);
    });
  }
};

inline constexpr int most_block_threads = 256;

/// What a block reads all the time. In shared memory it is read again after each barrier, where
/// the compiler would otherwise keep hundreds of addresses in registers, and spill them.
template <class Real>
struct Header {
  Layout layout;
  Work<Real> work;
};

/// If it is given room there, the case's numbers stay in shared memory too.
template <bool Backwards, class Real>
__global__ void __launch_bounds__(most_block_threads, 1)
    blocks_kernel(const Layout layout, Span<const Work<Real>, Device> works, int shared_numbers) {
  Header<Real>& header = shared_span<Header<Real>>(0, 1)[0];
  const Span<Real, Device> shared = shared_span<Real>(sizeof(header), shared_numbers);
  BlockTeam::alone([&] {
    header.layout = layout;
    header.work = works[blockIdx.x];
    if (shared_numbers > 0) header.work.memory.numbers = shared.data();
  });
  BlockTeam::each(shared_numbers, [&](int i) { shared[i] = works[blockIdx.x].memory.numbers[i]; });
  run_program<Backwards>(header.layout, header.work, BlockTeam{});
  BlockTeam::each(shared_numbers, [&](int i) { works[blockIdx.x].memory.numbers[i] = shared[i]; });
}

template <bool Backwards, class T>
void launch_work(const Layout& layout, Span<const Work<T>, Device> works, int numbers) {
  constexpr std::size_t most_shared_bytes = 48 * 1024 - sizeof(Header<T>);
  const int wanted = Backwards ? 2 * numbers : numbers;
  const int shared = wanted * sizeof(T) <= most_shared_bytes ? wanted : 0;
  const int warps = (layout.rods.vertices.count + warp_size - 1) / warp_size;
  launch(blocks_kernel<Backwards, T>,
         {.blocks = works.size(),
          .threads = shared > 0 ? std::clamp(warps * warp_size, warp_size, most_block_threads)
                                : most_block_threads,
          .shared_bytes = sizeof(Header<T>) + shared * sizeof(T)},
         layout, works, shared);
}

}  // namespace lissom::coupled
