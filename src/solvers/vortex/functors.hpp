#pragma once

// The parts of a step that handle one segment or one vertex.

#include <cmath>

#include "exec/span.hpp"
#include "solvers/vortex/biot_savart.hpp"
#include "solvers/vortex/cloud.hpp"

namespace lissom::vortex {

template <class Real, class Space>
struct MakeSource {
  Span<const Edge, Space> edges;
  Span<const Real, Space> circulations;
  Span<const Vec3<Real>, Space> vertices;
  Span<Source<Real>, Space> sources;

  HOST_DEVICE void operator()(Index j) const {
    const Edge edge = edges[j];
    sources[j] = make_source(vertices[edge.start], vertices[edge.end], circulations[j]);
  }
};

template <class Space>
struct FindJoints {
  Span<const Edge, Space> edges;
  Span<Joints, Space> joints;

  HOST_DEVICE void operator()(Index tile) const {
    const Span<const Edge, Space> own = edges.subspan(tile * tile_size, tile_size);
    Joints found = 0;
    for (Index j = 1; j < own.size(); ++j) {
      if (own[j].start == own[j - 1].end) found |= Joints{1} << j;
    }
    joints[tile] = found;
  }
};

inline constexpr int rk4_stages = 4;

/// Adds the rate of one stage to `slope`, and returns the value for the next stage or step.
template <class Real>
HOST_DEVICE Vec3<Real> rk4_stage(int stage, Real dt, const Vec3<Real>& start,
                                 const Vec3<Real>& rate, Vec3<Real>& slope) {
  if (stage == rk4_stages - 1) return fma(dt / 6, slope + rate, start);
  slope = stage == 0 ? rate : fma(Real(2), rate, slope);
  return fma(stage == 2 ? dt : dt / 2, rate, start);
}

/// Takes in the velocity of one stage of RK4, and gives the position for the next stage, or after
/// the last one for the next step.
template <class Real, class Space>
struct AdvanceVertex {
  Span<const Vec3<Real>, Space> start_of_step;
  Span<const Vec3<Real>, Space> velocities;
  /// k1 + 2 k2 + 2 k3, as far as they are known.
  Span<Vec3<Real>, Space> slopes;
  /// May be start_of_step in the last stage.
  Span<Vec3<Real>, Space> next;
  Real dt = 0;
  int stage = 0;

  HOST_DEVICE void operator()(Index i) const {
    next[i] = rk4_stage(stage, dt, start_of_step[i], velocities[i], slopes[i]);
  }
};

template <class Real, class Space>
struct IsBroken {
  Span<const Edge, Space> edges;
  Span<const Vec3<Real>, Space> vertices;

  HOST_DEVICE bool operator()(Index j) const {
    const Edge edge = edges[j];
    return !is_finite(vertices[edge.start]) || !is_finite(vertices[edge.end]);
  }
};

/// Also true of a circulation that is not a number.
template <class Real, class Space>
struct CirculationExceeds {
  Span<const Real, Space> circulations;
  double limit = 0;

  HOST_DEVICE bool operator()(Index j) const { return !(std::fabs(circulations[j]) <= limit); }
};

template <class Real, class Space>
struct StrengthExceeds {
  CloudView<Real, Space> cloud;
  double limit = 0;

  HOST_DEVICE bool operator()(Index j) const {
    return norm(vec_cast<double>(cloud[j].strength())) > limit;
  }
};

template <class Real, class Space>
struct Decay {
  Span<Real, Space> circulations;
  Real factor = 1;

  HOST_DEVICE void operator()(Index j) const { circulations[j] *= factor; }
};

/// A term for reduce().
template <class Real, class Space>
struct Impulse {
  using Value = Vec3<double>;

  CloudView<Real, Space> cloud;

  HOST_DEVICE Value operator()(Index j) const {
    const Piece<Real> piece = cloud[j];
    return 0.5 * piece.circulation *
           cross(vec_cast<double>(piece.start), vec_cast<double>(piece.end));
  }
  HOST_DEVICE static Value combine(const Value& a, const Value& b) { return a + b; }
};

}  // namespace lissom::vortex
