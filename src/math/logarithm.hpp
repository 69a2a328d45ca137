#pragma once

// A natural logarithm of our own, since those of the C library and of CUDA differ in the last bit.

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "math/scalar.hpp"

namespace lissom {

/// Returns e, and leaves m in `x`, where x = m * 2^e and sqrt(1/2) <= m < sqrt(2).
template <std::floating_point Real>
HOST_DEVICE Real split_exponent(Real& x) {
  constexpr bool single = std::is_same_v<Real, float>;
  using Bits = std::conditional_t<single, std::uint32_t, std::uint64_t>;
  constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  constexpr auto root_half = static_cast<Bits>(single ? 0x3f3504f3 : 0x3fe6a09e667f3bcd);
  Bits bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  bits += (Bits{bias} << fraction_bits) - root_half;
  const int exponent = static_cast<int>(bits >> fraction_bits) - bias;
  bits = (bits & ((Bits{1} << fraction_bits) - 1)) + root_half;
  std::memcpy(&x, &bits, sizeof x);
  return static_cast<Real>(exponent);
}

/// Of a scalar or a pack. Within 3 units of the last place for positive normal numbers, and NaN for
/// zero and below, infinity and NaN.
template <class T>
HOST_DEVICE T logarithm(const T& x) {
  T m = x;
  T exponent{};
  int terms = 0;
  if constexpr (std::is_floating_point_v<T>) {
    exponent = split_exponent(m);
    terms = sizeof(T) == 4 ? 5 : 10;
  } else {
    auto lanes = x.lanes();
    auto exponents = lanes;
    for (int k = 0; k < T::width; ++k) exponents[k] = split_exponent(lanes[k]);
    m = T(lanes);
    exponent = T(exponents);
    terms = sizeof(lanes[0]) == 4 ? 5 : 10;
  }
  // ln m = 2 atanh z, and |z| < 0.172.
  const T z = (m - T(1)) / (m + T(1));
  const T z2 = z * z;
  T series(0);
  for (int k = terms - 1; k >= 0; --k) series = fma(series, z2, T(2.0 / (2 * k + 1)));
  const T positive = larger(x, T(0));
  const T one_or_nan = positive / positive;  // NOLINT(misc-redundant-expression)
  return fma(exponent, T(0.6931471805599453), z * series) * one_or_nan;
}

}  // namespace lissom
