#pragma once

#include "math/vec3.hpp"

namespace lissom::autodiff {

/// What every operation of a time step may read.
template <class T>
struct Clock {
  static constexpr bool is_constant = true;

  /// [s]
  T dt;
  T inverse_dt;
  /// [m/s^2]
  Vec3<T> gravity;
};

/// A number that the caller of an operation works out, such as an index or a flag.
template <class T>
struct Given {
  static constexpr bool is_constant = true;

  T value;
};

/// exp(-a) for a >= 0, to a^5 / 120. It falls to zero for large a, as that does.
template <class T>
HOST_DEVICE inline T decay_over(const T& a) {
  return T(1) / fma(a, fma(a, fma(a, fma(a, T(1.0 / 24), T(1.0 / 6)), T(0.5)), T(1)), T(1));
}

}  // namespace lissom::autodiff
