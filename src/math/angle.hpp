#pragma once

// An arctangent of our own, since those of the C library and of CUDA differ in the last bit.

#include <numbers>

#include "math/select.hpp"

namespace lissom {

/// The terms `First` to `First + Count - 1` of the series of atan(u) / u, over u^(2 First).
/// Estrin's scheme keeps the chain of operations short. powers[k] is u^(2^(k + 1)).
template <int First, int Count, class T>
HOST_DEVICE inline T arctangent_terms(const T* powers) {
  if constexpr (Count == 1) {
    return T((First % 2 == 0 ? 1.0 : -1.0) / (2 * First + 1));
  } else {
    constexpr int level = Count > 16 ? 4 : (Count > 8) + (Count > 4) + (Count > 2);
    constexpr int half = 1 << level;
    return fma(powers[level], arctangent_terms<First + half, Count - half>(powers),
               arctangent_terms<First, half>(powers));
  }
}

template <int Terms, class T>
HOST_DEVICE inline T arctangent_series(const T& u) {
  T powers[5]{u * u};
  for (int k = 1; k < 5; ++k) powers[k] = powers[k - 1] * powers[k - 1];
  return fma(u * powers[0], arctangent_terms<1, Terms - 1>(powers), u);
}

/// The nearest whole number, for magnitudes below 2^22.
template <class T>
HOST_DEVICE inline T nearest_whole(const T& a) {
  const T shift(sizeof(typename Lanes<T>::Real) == 4 ? 0x1.8p23 : 0x1.8p52);
  return frozen((a + shift) - shift);
}

/// The angle of (x, y) from the x axis, with as many whole turns as bring it nearest to `near`. It
/// is right to a few units of the last place, and quickest when small. Not both x and y may be
/// zero.
template <class T>
HOST_DEVICE inline T angle_of(const T& y, const T& x, const T& near) {
  constexpr bool single = sizeof(typename Lanes<T>::Real) == 4;
  constexpr int few = single ? 3 : 7;
  constexpr int many = single ? 9 : 21;
  constexpr double pi = std::numbers::pi;
  const T rise = magnitude(y);
  const T small_rise = T(0.0625) * x;
  const T small = arctangent_series<few>(y / x);
  if (!any_less(min_of(small_rise - rise, fnma(near, near, T(9))), T(0))) return small;

  const T run = magnitude(x);
  const T low = min_of(rise, run);
  const T high = max_of(rise, run);
  const T turned = T(std::numbers::sqrt2 - 1) * high;
  const T u = if_less(turned, low, low - high, low) / if_less(turned, low, low + high, high);
  T angle = arctangent_series<many>(u) + if_less(turned, low, T(pi / 4), T(0));
  angle = if_less(run, rise, T(pi / 2) - angle, angle);
  angle = if_less(x, T(0), T(pi) - angle, angle);
  angle = if_less(small_rise, rise, if_less(y, T(0), -angle, angle), small);
  return fma(nearest_whole((near - angle) * T(0.5 / pi)), T(2 * pi), angle);
}

template <class T>
HOST_DEVICE Dual<T> angle_of(const Dual<T>& y, const Dual<T>& x, const Dual<T>& near) {
  return {angle_of(y.value, x.value, near.value),
          (x.value * y.slope - y.value * x.slope) / (x.value * x.value + y.value * y.value)};
}

}  // namespace lissom
