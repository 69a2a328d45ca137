#pragma once

// The sums of a radial model, and the parts that graph networks share with it. learned.hpp has the
// equations. Local values are references for the reason that laws.hpp gives.

#include "solvers/pbf/box.hpp"
#include "solvers/pbf/learned_tables.hpp"

namespace lissom::pbf {

/// The squared gradient of a constraint, by the particle and by its neighbours.
template <class T>
struct Steepness {
  T slope2{0};
  Vec3<T> gradient;

  HOST_DEVICE void add(const T& slope, const Edge<T>& edge) {
    slope2 = fma(slope, slope, slope2);
    gradient = fma(slope / edge.distance, edge.offset, gradient);
  }
  HOST_DEVICE T plus(const T& softness) const {
    return dot_plus(gradient, gradient, slope2 + softness);
  }
};

/// What all the sums of an iteration have.
template <class Real, class Space>
struct Iteration {
  Tables<Real, Space> tables;
  /// As in SlotSpans.
  Span<Quad<Real>, Space> places;
  Span<Quad<Real>, Space> multipliers;
  /// 0, or -1 where the constraint may pull.
  Real least_constraint = 0;
  Real softness = 0;
  /// Of a neighbour's constraint in a particle's move: 1, or 0 with own_gradient.
  Real share = 1;
  /// table_pieces, or 0 where the pair term rests.
  Real repulsion = 0;
  /// h relaxation / table_pieces [m]
  Real stride = 0;
  Box<Real> tank;

  template <class T>
  HOST_DEVICE T multiplier(const T& density, const T& denominator) const {
    return larger(T(least_constraint), density - T(1)) / denominator;
  }

  /// Moves the particle from `multipliers` to `places`. pull(other, edge) is S_ij + S_ji.
  template <class Walk, class Pull>
  HOST_DEVICE void correct(const Walk& walk, const Pull& pull) const {
    using T = typename Walk::T;
    const Quad<T>& mine = walk.own(multipliers);
    Vec3<T> shift;
    walk.for_neighbours([&](const auto& other) {
      const Edge<T>& edge = tables.edge(mine.v, other(multipliers).v);
      const T& push =
          fms(T(repulsion), tables.at(walk, edge, repulsion_column).value, pull(other, edge));
      shift = fma(push / edge.distance, edge.offset, shift);
    });
    walk.store(places, Quad<T>{tank.clamp(fma(T(stride), shift, mine.v)), T(1)});
  }
};

template <class Real, class Space>
struct RadialMultiplier {
  Iteration<Real, Space> in;

  template <class Walk>
  HOST_DEVICE void operator()(const Walk& walk) const {
    using T = typename Walk::T;
    const Quad<T>& mine = walk.own(in.places);
    T density(in.tables.peak(kernel_column));
    Steepness<T> steepness;
    walk.for_neighbours([&](const auto& other) {
      const Edge<T>& edge = in.tables.edge(mine.v, other(in.places).v);
      const Sloped<T>& kernel = in.tables.at(walk, edge, kernel_column);
      density = density + kernel.value;
      steepness.add(kernel.slope, edge);
    });
    walk.store(in.multipliers,
               Quad<T>{mine.v, in.multiplier(density, steepness.plus(T(in.softness)))});
  }
};

template <class Real, class Space>
struct RadialCorrection {
  Iteration<Real, Space> in;

  template <class Walk>
  HOST_DEVICE void operator()(const Walk& walk) const {
    using T = typename Walk::T;
    const Quad<T>& mine = walk.own(in.multipliers);
    in.correct(walk, [&](const auto& other, const Edge<T>& edge) {
      return fma(T(in.share), other(in.multipliers).w, mine.w) *
             in.tables.at(walk, edge, kernel_column).slope;
    });
  }
};

/// Smoothing of laws.hpp, with the learned weight among the fluid and Poly6 towards solids.
template <class Real, class Space>
struct LearnedSmoothing {
  Tables<Real, Space> tables;
  Span<const Quad<Real>, Space> places;
  Span<const Quad<Real>, Space> velocities;
  Span<Quad<Real>, Space> results;
  /// Kernel::fall2, and 1 / LatticeSums::poly6.
  Real fall2 = 0;
  Real per_poly6 = 0;

  template <class Walk>
  HOST_DEVICE void operator()(const Walk& walk) const {
    using T = typename Walk::T;
    const Quad<T>& mine = walk.own(places);
    const Quad<T>& velocity = walk.own(velocities);
    Vec3<T> pull;
    T nearest2(Real(far_away * far_away));
    walk.for_neighbours([&](const auto& other) {
      const Quad<T>& place = other(places);
      const Quad<T>& theirs = other(velocities);
      const Edge<T>& edge = tables.edge(mine.v, place.v);
      const T& t = larger(T(0), fma(edge.distance2, T(fall2), T(1)));
      const T& to_solid = (T(1) - place.w) * theirs.w * T(per_poly6) * t * t * t;
      const T& weight = fma(place.w, tables.at(walk, edge, viscosity_column).value, to_solid);
      pull = fma(weight, theirs.v - velocity.v, pull);
      nearest2 = smaller(nearest2, edge.distance2);
    });
    walk.store(results, Quad<T>{velocity.v + pull, nearest2});
  }
};

}  // namespace lissom::pbf
