#include "math/random.hpp"

#include <Random123/philox.h>

#include <cmath>
#include <numbers>

namespace lissom {
namespace {

double unit_interval(std::uint64_t bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; }

}  // namespace

std::array<std::uint64_t, 4> random_bits(const RandomKey& key) {
  const auto bits =
      r123::Philox4x64()({{key.sample, key.step, key.element, 0}}, {{key.seed, key.stream}});
  return {bits[0], bits[1], bits[2], bits[3]};
}

double uniform(const RandomKey& key) { return unit_interval(random_bits(key)[0]); }

std::uint64_t uniform_below(std::uint64_t count, const RandomKey& key) {
  return random_bits(key)[0] % count;
}

double normal(const RandomKey& key) {
  const auto bits = random_bits(key);  // Box and Muller.
  return std::sqrt(-2 * std::log(1 - unit_interval(bits[0]))) *
         std::cos(2 * std::numbers::pi * unit_interval(bits[1]));
}

}  // namespace lissom
