#pragma once

// Choices without branches, for formulas that also run on packs and duals. Both alternatives are
// computed, so each must be finite: guard the operands of a division or a root, not its result.

#include "math/dual.hpp"
#include "math/vec3.hpp"

namespace lissom {

/// a < b ? then : otherwise. A NaN in the comparison gives `otherwise`.
template <std::floating_point Real>
HOST_DEVICE Real if_less(Real a, Real b, Real then, Real otherwise) {
  return a < b ? then : otherwise;
}

template <class T>
HOST_DEVICE Dual<T> if_less(const Dual<T>& a, const Dual<T>& b, const Dual<T>& then,
                            const Dual<T>& otherwise) {
  return {if_less(a.value, b.value, then.value, otherwise.value),
          if_less(a.value, b.value, then.slope, otherwise.slope)};
}

template <class T>
HOST_DEVICE inline Vec3<T> if_less(const T& a, const T& b, const Vec3<T>& then,
                                   const Vec3<T>& otherwise) {
  return {if_less(a, b, then.x, otherwise.x), if_less(a, b, then.y, otherwise.y),
          if_less(a, b, then.z, otherwise.z)};
}

template <class T>
HOST_DEVICE Dual<T> operator-(const Dual<T>& a) {
  return {-a.value, -a.slope};
}

template <class T>
HOST_DEVICE inline Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

/// c - a * b, rounded once.
template <class T>
HOST_DEVICE inline T fnma(const T& a, const T& b, const T& c) {
  return fma(-a, b, c);
}

template <class T>
HOST_DEVICE inline Vec3<T> fnma(const T& s, const Vec3<T>& a, const Vec3<T>& b) {
  return {fnma(s, a.x, b.x), fnma(s, a.y, b.y), fnma(s, a.z, b.z)};
}

// Unlike larger() and smaller(), these give `a` on every back end when the two are equal.

template <class T>
HOST_DEVICE inline T max_of(const T& a, const T& b) {
  return if_less(a, b, b, a);
}

template <class T>
HOST_DEVICE inline T min_of(const T& a, const T& b) {
  return if_less(b, a, b, a);
}

template <class T>
HOST_DEVICE inline T clamped(const T& a, const T& low, const T& high) {
  return min_of(max_of(a, low), high);
}

template <class T>
HOST_DEVICE inline T magnitude(const T& a) {
  return max_of(a, -a);
}

/// The same number, through which no derivative passes.
template <class T>
HOST_DEVICE inline T frozen(const T& a) {
  return a;
}

template <class T>
HOST_DEVICE Dual<T> frozen(const Dual<T>& a) {
  return {a.value, T(0)};
}

// What code that does branch may ask. A scalar or a dual has one lane.

template <std::floating_point Real>
HOST_DEVICE bool any_less(Real a, Real b) {
  return a < b;
}

template <class T>
HOST_DEVICE bool any_less(const Dual<T>& a, const Dual<T>& b) {
  return any_less(a.value, b.value);
}

/// What each lane of a T holds, and access to it. Reading a dual gives its value.
template <class T>
struct Lanes {
  using Real = T;
  static constexpr int width = 1;
  HOST_DEVICE static Real get(const T& a, int /*lane*/) { return a; }
  HOST_DEVICE static void set(T& a, int /*lane*/, Real value) { a = value; }
};

template <class T>
struct Lanes<Dual<T>> {
  using Real = T;
  static constexpr int width = 1;
  HOST_DEVICE static Real get(const Dual<T>& a, int /*lane*/) { return a.value; }
  HOST_DEVICE static void set(Dual<T>& a, int /*lane*/, Real value) { a = Dual<T>(value); }
};

}  // namespace lissom
