#pragma once

// What the explicit step keeps for particles and nodes. See autodiff/operation.hpp.

#include "autodiff/clock.hpp"
#include "math/select.hpp"
#include "solvers/mpm/model.hpp"

namespace lissom::mpm {

using autodiff::Clock;
using autodiff::Given;

template <class T>
struct Spacing {
  static constexpr bool is_constant = true;

  /// [m]
  T cell;
  T inverse;
};

/// A particle's own copy of its material, so that no two add to one adjoint within a step.
template <class T>
struct Matter {
  /// [kg], and [m]
  T mass;
  T radius;
  /// The moduli [1/s] and the viscosity [1], as what a step of them does to a velocity gradient.
  T bulk;
  T shear;
  T viscosity;
  /// The yield stress over the shear modulus.
  T yield;
  /// The square root of its coefficient of friction.
  T roughness;
  /// What no contact of this step has yet taken over of the last step's hold [m/s].
  Vec3<T> loose_hold;
};

/// Momentum and mass, or velocity and the inverse of mass.
template <class T>
struct Node {
  Vec3<T> v;
  T w;
};

/// Its derivative at zero is taken as zero.
template <class T>
HOST_DEVICE inline T roughness_of(const T& friction) {
  return if_less(T(1e-24), friction, sqrt(max_of(T(1e-24), friction)), T(0));
}

}  // namespace lissom::mpm
