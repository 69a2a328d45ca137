#pragma once

#include "math/logarithm.hpp"
#include "math/scalar.hpp"

namespace lissom {

/// A scalar or a pack with its derivative in one direction.
template <class T>
struct Dual {
  T value{};
  T slope{};

  Dual() = default;
  HOST_DEVICE Dual(const T& at, const T& derivative) : value(at), slope(derivative) {}
  HOST_DEVICE explicit Dual(double constant) : value(T(constant)), slope(T(0)) {}

  HOST_DEVICE friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  HOST_DEVICE friend Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.slope - b.slope};
  }
  HOST_DEVICE friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, fma(a.value, b.slope, a.slope * b.value)};
  }
  HOST_DEVICE friend Dual operator/(const Dual& a, const Dual& b) {
    const T inverse = T(1) / b.value;
    const T ratio = a.value * inverse;
    return {ratio, (a.slope - ratio * b.slope) * inverse};
  }
  HOST_DEVICE friend Dual fma(const Dual& a, const Dual& b, const Dual& c) {
    return {fma(a.value, b.value, c.value), fma(a.value, b.slope, fma(a.slope, b.value, c.slope))};
  }
  HOST_DEVICE friend Dual fms(const Dual& a, const Dual& b, const Dual& c) {
    return {fms(a.value, b.value, c.value), fma(a.value, b.slope, fms(a.slope, b.value, c.slope))};
  }
  HOST_DEVICE friend Dual sqrt(const Dual& a) {
    const T root = sqrt(a.value);
    return {root, a.slope / (root + root)};
  }
  HOST_DEVICE friend Dual logarithm(const Dual& a) {
    return {logarithm(a.value), a.slope / a.value};
  }
};

/// A guard against dividing by zero. A dual keeps its slope.
template <class T>
HOST_DEVICE T at_least(const T& a, double least) {
  return larger(a, T(least));
}

template <class T>
HOST_DEVICE Dual<T> at_least(const Dual<T>& a, double least) {
  return {at_least(a.value, least), a.slope};
}

}  // namespace lissom
