#pragma once

#include "math/select.hpp"

namespace lissom::rod_contact {

/// The Coulomb coefficient between two materials: their geometric mean.
template <class T>
HOST_DEVICE inline T friction_between(const T& first, const T& second) {
  T product = first * second;
  return if_less(T(0), product, sqrt(if_less(T(0), product, product, T(1))), T(0));
}

/// How much of the change that would stop a contact from sliding its friction gives. `square` is
/// that change squared, and `push` the change along the normal [m/s].
///
/// The coefficient is halfway down to the kinetic one where stopping would take eight steps. With a
/// sudden drop, a contact that an early round overloads would stay broken loose.
template <class T>
HOST_DEVICE inline T friction_share(const T& square, const T& push, const T& friction,
                                    const T& kinetic_friction) {
  T slip = max_of(T(1e-18), square);
  T halfway = T(8) * friction * push;
  T grip = halfway * halfway;
  return min_of(T(1),
                push * fma(kinetic_friction, slip, friction * grip) / ((slip + grip) * sqrt(slip)));
}

}  // namespace lissom::rod_contact
