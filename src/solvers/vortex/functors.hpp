#pragma once

// The parts of a step that handle one segment or one vertex.

#include "exec/span.hpp"
#include "solvers/vortex/biot_savart.hpp"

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

inline constexpr int rk4_stages = 4;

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
    const Vec3<Real> velocity = velocities[i];
    if (stage == rk4_stages - 1) {
      next[i] = fma(dt / 6, slopes[i] + velocity, start_of_step[i]);
    } else {
      slopes[i] = stage == 0 ? velocity : fma(Real(2), velocity, slopes[i]);
      next[i] = fma(stage == 2 ? dt : dt / 2, velocity, start_of_step[i]);
    }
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

}  // namespace lissom::vortex
