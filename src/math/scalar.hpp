#pragma once

// What formulas call besides + - * /. Each is rounded once, as IEEE 754 prescribes, so scalars,
// packs and the GPU agree in every bit. Call them unqualified: packs bring their own.

#include <cmath>
#include <concepts>

#include "math/host_device.hpp"

namespace lissom {

/// a * b + c.
template <std::floating_point Real>
HOST_DEVICE Real fma(Real a, Real b, Real c) {
  return std::fma(a, b, c);
}

/// a * b - c.
template <std::floating_point Real>
HOST_DEVICE Real fms(Real a, Real b, Real c) {
  return std::fma(a, b, -c);
}

template <std::floating_point Real>
HOST_DEVICE Real sqrt(Real a) {
  return std::sqrt(a);
}

// Of NaN, and of two zeros of unlike sign, these two may give either operand.

template <std::floating_point Real>
HOST_DEVICE Real larger(Real a, Real b) {
  return a > b ? a : b;
}

template <std::floating_point Real>
HOST_DEVICE Real smaller(Real a, Real b) {
  return a < b ? a : b;
}

}  // namespace lissom
