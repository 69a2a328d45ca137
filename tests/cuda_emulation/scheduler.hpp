#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <string>

namespace lissom::emulation {

/// Every bit set: NaN as a real number, -1 as an integer.
inline constexpr int poison = 0xff;

/// Runs every thread of a grid, one at a time, and returns the first fault; empty if there is
/// none. Each warp runs as far as it can before the next one starts, so that a missing barrier
/// shows in one of the two orders. One caller at a time.
std::string run_grid(const cudaLaunchConfig_t& config, bool reverse,
                     const std::function<void()>& thread);

}  // namespace lissom::emulation
