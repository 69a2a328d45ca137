#pragma once

// An arctangent of our own, since those of the C library and of CUDA differ in the last bit.

#include <numbers>

#include "math/select.hpp"

namespace lissom {

/// The first `Terms` terms of the series of atan u, as two chains that run side by side.
template <int Terms, class T>
HOST_DEVICE inline T arctangent_series(const T& u) {
  static_assert(Terms % 2 == 1);
  const T u2 = u * u;
  const T u4 = u2 * u2;
  T plus(1.0 / (2 * Terms - 1));
  T minus(1.0 / (2 * Terms - 3));
  for (int k = Terms - 3; k > 0; k -= 2) {
    plus = fma(plus, u4, T(1.0 / (2 * k + 1)));
    minus = fma(minus, u4, T(1.0 / (2 * k - 1)));
  }
  return fma(u * u2, fms(plus, u2, minus), u);
}

/// The angle of (x, y) from the x axis, in [-pi, pi], to a few units of the last place. Not both
/// may be zero. Small angles are the quickest.
template <class T>
HOST_DEVICE inline T angle_of(const T& y, const T& x) {
  constexpr bool single = sizeof(typename Lanes<T>::Real) == 4;
  constexpr int few = single ? 5 : 9;
  constexpr int many = single ? 9 : 21;
  constexpr double pi = std::numbers::pi;
  const T rise = magnitude(y);
  const T small_rise = T(0.125) * x;
  const T small = arctangent_series<few>(y / x);
  if (!any_less(small_rise, rise)) return small;

  const T run = magnitude(x);
  const T low = min_of(rise, run);
  const T high = max_of(rise, run);
  const T turned = T(std::numbers::sqrt2 - 1) * high;
  const T u = if_less(turned, low, low - high, low) / if_less(turned, low, low + high, high);
  T angle = arctangent_series<many>(u) + if_less(turned, low, T(pi / 4), T(0));
  angle = if_less(run, rise, T(pi / 2) - angle, angle);
  angle = if_less(x, T(0), T(pi) - angle, angle);
  return if_less(small_rise, rise, if_less(y, T(0), -angle, angle), small);
}

template <class T>
HOST_DEVICE Dual<T> angle_of(const Dual<T>& y, const Dual<T>& x) {
  return {angle_of(y.value, x.value),
          (x.value * y.slope - y.value * x.slope) / (x.value * x.value + y.value * y.value)};
}

/// The nearest whole number, for magnitudes below 2^22.
template <class T>
HOST_DEVICE inline T nearest_whole(const T& a) {
  const T shift(sizeof(typename Lanes<T>::Real) == 4 ? 0x1.8p23 : 0x1.8p52);
  return frozen((a + shift) - shift);
}

}  // namespace lissom
