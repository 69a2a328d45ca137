#pragma once

// What every CUDA source includes first. Kernels use only what shim/cuda_runtime.h also declares.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <limits>

#include "base/index.hpp"
#include "exec/span.hpp"

/// A block's dynamic shared memory. Kernels reach it through shared_span().
extern __shared__ __align__(16) unsigned char lissom_shared_memory[];

namespace lissom {

inline constexpr int warp_size = 32;

/// Throws a MachineError that says what was being done, unless `status` is a success.
void check(cudaError_t status, const char* doing);

/// Lets kernels index device spans. Costs nothing on a GPU; the emulation checks every access.
template <>
struct Access<Device> {
  template <class T>
  __device__ static T& item(T* data, Index index, [[maybe_unused]] Index size) {
#ifndef __CUDACC__
    shim::check_access(data, index, size, sizeof(T));
#endif
    return data[index];
  }
};

/// `count` items of the block's shared memory, from `first_byte` on.
template <class T>
__device__ Span<T, Device> shared_span(std::size_t first_byte, Index count) {
  return {reinterpret_cast<T*>(lissom_shared_memory + first_byte), count};
}

/// The calling thread's number in the whole launch.
__device__ inline Index thread_number() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

struct Grid {
  Index blocks = 1;
  int threads = 1;
  std::size_t shared_bytes = 0;
};

/// A grid with a thread for each of `count` elements, and a few to spare.
inline Grid grid_over(Index count) {
  constexpr int threads = 256;
  return {.blocks = (count + threads - 1) / threads, .threads = threads};
}

/// Starts a kernel and returns without waiting for it.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
  // Too many blocks must be refused, not wrapped round.
  constexpr Index most = std::numeric_limits<unsigned>::max();
  cudaLaunchConfig_t config{};
  config.gridDim = dim3{static_cast<unsigned>(std::min(grid.blocks, most))};
  config.blockDim = dim3{static_cast<unsigned>(grid.threads)};
  config.dynamicSmemBytes = grid.shared_bytes;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace lissom
