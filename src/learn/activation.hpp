#pragma once

// Activations without branches or calls, so that loops over them vectorise and the GPU agrees with
// the CPU in every bit.

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "learn/network.hpp"
#include "math/scalar.hpp"

namespace lissom::learn {

/// 1 + r / First + r^2 / (First (First + 1)) + ..., up to the factor `Last`, divided by `scale`.
template <int First, int Last, class Real>
HOST_DEVICE inline Real exponential_series(Real r, double scale) {
  if constexpr (First > Last) {
    return static_cast<Real>(1 / scale);
  } else {
    return fma(exponential_series<First + 1, Last>(r, scale * First), r,
               static_cast<Real>(1 / scale));
  }
}

/// exp(x) = power (1 + excess), where power is 2^k and |excess| < 0.42.
template <class Real>
struct Exponential {
  Real power;
  Real excess;
};

/// x is clamped to [-40, 40], beyond which no activation errs by more than 2e-16. NaN
/// gives a NaN excess.
template <class Real>
HOST_DEVICE inline Exponential<Real> exponential(Real x) {
  constexpr bool single = std::is_same_v<Real, float>;
  using Bits = std::conditional_t<single, std::uint32_t, std::uint64_t>;
  constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  // Adding this rounds to a whole number k, and leaves k + bias in the lowest bits.
  constexpr Real shifter = Real(1.5) * static_cast<Real>(Bits{1} << fraction_bits) + bias;
  constexpr double ln2 = 0.6931471805599453;
  constexpr auto ln2_high = static_cast<Real>(ln2);
  constexpr auto ln2_low = static_cast<Real>((ln2 - ln2_high) + 2.3190468138462996e-17);
  x = smaller(Real(40), larger(Real(-40), x));
  const Real shifted = fma(x, static_cast<Real>(1 / ln2), shifter);
  const Real k = shifted - shifter;
  const Real r = fma(k, -ln2_low, fma(k, -ln2_high, x));
  Bits bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  bits <<= fraction_bits;
  Real power = 0;
  std::memcpy(&power, &bits, sizeof bits);
  constexpr int terms = single ? 7 : 13;
  return {power, r * exponential_series<2, terms>(r, 1)};
}

template <class Real>
struct Activated {
  Real value;
  Real slope;
};

/// NaN stays NaN.
template <Activation Kind, class Real>
HOST_DEVICE inline Activated<Real> activate(Real x) {
  if constexpr (Kind == Activation::tanh) {
    const Exponential<Real> e = exponential(x + x);
    const Real less_one = fma(e.power, e.excess, e.power - 1);
    const Real value = less_one / (less_one + 2);
    return {value, fma(-value, value, Real(1))};
  } else if constexpr (Kind == Activation::silu) {
    const Exponential<Real> e = exponential(-x);
    const Real sigmoid = 1 / fma(e.power, e.excess, e.power + 1);
    const Real rest = fma(e.power, e.excess, e.power) * sigmoid;  // 1 - sigmoid would cancel.
    const Real value = larger(Real(-40), x) * sigmoid;
    return {value, fma(smaller(Real(40), value), rest, sigmoid)};
  } else if constexpr (Kind == Activation::elu) {
    const Exponential<Real> e = exponential(smaller(Real(0), x));
    const Real less_one = fma(e.power, e.excess, e.power - 1);
    return {larger(Real(0), x) + less_one, fma(e.power, e.excess, e.power)};
  } else {
    return {larger(Real(0), x), x > 0 ? Real(1) : Real(0)};
  }
}

}  // namespace lissom::learn
