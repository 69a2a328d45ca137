#pragma once

#include <array>
#include <cstdint>

namespace lissom {

/// What a random number is for. Nothing else decides its value: no rank, thread or earlier draw.
struct RandomKey {
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;
  std::uint64_t sample = 0;
  std::uint64_t step = 0;
  std::uint64_t element = 0;
};

/// Philox4x64-10. Stored datasets depend on these values, so they must never change.
std::array<std::uint64_t, 4> random_bits(const RandomKey& key);

/// In [0, 1).
double uniform(const RandomKey& key);

/// From 0 to count - 1, with a bias below count / 2^64.
std::uint64_t uniform_below(std::uint64_t count, const RandomKey& key);

/// Mean 0, deviation 1.
double normal(const RandomKey& key);

}  // namespace lissom
