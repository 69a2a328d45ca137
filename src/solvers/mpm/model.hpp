#pragma once

// Soft bodies and fluids as material points. docs/rod-mpm.md has the equations.

#include <vector>

#include "math/symmetric.hpp"

namespace lissom::mpm {

/// The grid ends this many cells from the origin, where a float no longer tells places in a cell.
inline constexpr int farthest_cell = 1 << 22;

enum class Law : unsigned char { elastic, elastoplastic, fluid };

template <class T>
struct MaterialOf {
  /// At rest [kg/m^3].
  T density{};
  /// [Pa] From Young's modulus and Poisson's ratio they are E / (3 - 6 nu) and E / (2 + 2 nu). Both
  /// are positive, but a fluid ignores the second.
  T bulk_modulus{};
  T shear_modulus{};
  /// The von Mises stress at which an elastoplastic body flows [Pa]. It is positive there.
  T yield_stress{};
  /// [Pa s] In a solid it damps changes of shape.
  T viscosity{};
  /// Coulomb's coefficient. A contact has the geometric mean of this and the other side's kinetic
  /// one.
  T friction{};
};
using Material = MaterialOf<double>;

/// The derivatives of a velocity along the axes [1/s].
template <class T>
struct Gradient {
  Vec3<T> by_x;
  Vec3<T> by_y;
  Vec3<T> by_z;
};

template <class T>
struct ParticleOf {
  /// [m], and [m/s]
  Vec3<T> position;
  Vec3<T> velocity;
  Gradient<T> gradient;
  /// These two are as the last step computed its stress from them: the volume over that at rest,
  /// less one, and the isochoric elastic left Cauchy-Green tensor, less the identity.
  T dilation{};
  Symmetric<T> distortion;
  /// What friction gives its velocity in each step to hold it [m/s].
  Vec3<T> hold;
};
using Particle = ParticleOf<double>;

struct State {
  std::vector<Particle> particles;
};

/// Its particles are numbered in a row.
struct Body {
  Law law = Law::elastic;
  int first = 0;
  int particles = 0;
  /// Of each particle, at rest [m^3].
  double volume = 0;
};

/// All bodies share one grid, so those that meet move as one until they part.
struct Model {
  /// Of the grid [m]. Set it before adding bodies.
  double cell = 0;
  std::vector<Body> bodies;
  /// By body.
  std::vector<Material> materials;
  /// By particle: how far from its centre it touches other things [m].
  std::vector<double> radii;
  State start;

  int particles() const { return static_cast<int>(radii.size()); }
};

}  // namespace lissom::mpm
