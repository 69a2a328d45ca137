#pragma once

// The parts of a step that handle one particle. A tracer is a particle of no strength.

#include "exec/span.hpp"
#include "solvers/vortex/creation.hpp"
#include "solvers/vortex/functors.hpp"
#include "solvers/vortex/particles/particle.hpp"

namespace lissom::vortex {

template <class Real>
HOST_DEVICE Particle<Real> particle_for(const Segment& segment) {
  return {vec_cast<Real>(0.5 * (segment.start + segment.end)),
          vec_cast<Real>(segment.circulation * (segment.end - segment.start))};
}

/// Takes in the rates of one stage of RK4, and gives the particle for the next stage, or after the
/// last one for the next step.
template <class Real, class Space>
struct AdvanceParticle {
  Span<const Particle<Real>, Space> start_of_step;
  Span<const Particle<Real>, Space> rates;
  /// k1 + 2 k2 + 2 k3, as far as they are known.
  Span<Particle<Real>, Space> slopes;
  /// May be start_of_step in the last stage.
  Span<Particle<Real>, Space> next;
  Real dt = 0;
  int stage = 0;

  HOST_DEVICE void operator()(Index i) const {
    const Particle<Real> start = start_of_step[i];
    next[i] = {rk4_stage(stage, dt, start.position, rates[i].position, slopes[i].position),
               rk4_stage(stage, dt, start.strength, rates[i].strength, slopes[i].strength)};
  }
};

template <class Real, class Space>
struct DecayParticle {
  Span<Particle<Real>, Space> particles;
  Span<Real, Space> circulations;
  Real factor = 1;

  HOST_DEVICE void operator()(Index i) const {
    particles[i].strength = factor * particles[i].strength;
    circulations[i] *= factor;
  }
};

template <class Real, class Space>
struct EmitParticle {
  Emitter emitter;
  Index step = 0;
  Span<Particle<Real>, Space> particles;
  Span<Real, Space> circulations;

  HOST_DEVICE void operator()(Index k) const {
    particles[k] = particle_for<Real>(emitted_segment(emitter, step, k));
    circulations[k] = static_cast<Real>(emitter.circulation);
  }
};

template <class Real, class Space>
struct EmitMarker {
  TracerSource source;
  Index step = 0;
  Span<Particle<Real>, Space> tracers;

  HOST_DEVICE void operator()(Index k) const {
    tracers[k] = {vec_cast<Real>(emitted_tracer(source, step, k)), {}};
  }
};

template <class Real, class Space>
struct IsBrokenParticle {
  Span<const Particle<Real>, Space> particles;

  HOST_DEVICE bool operator()(Index i) const {
    return !is_finite(particles[i].position) || !is_finite(particles[i].strength);
  }
};

template <class Real, class Space>
struct ParticleExceeds {
  Span<const Particle<Real>, Space> particles;
  double limit = 0;

  HOST_DEVICE bool operator()(Index i) const {
    return norm(vec_cast<double>(particles[i].strength)) > limit;
  }
};

/// Sets 1 for a particle that stays, and 0 for one that is deleted.
template <class Real, class Space>
struct MarkSurvivor {
  Span<const Particle<Real>, Space> particles;
  Span<const Real, Space> circulations;
  Span<Index, Space> stays;
  Real min_circulation = 0;
  bool bounded = false;
  Region keep;

  HOST_DEVICE void operator()(Index i) const {
    const bool weak = std::fabs(circulations[i]) < min_circulation;
    const bool outside = bounded && !keep.contains(vec_cast<double>(particles[i].position));
    // A broken particle stays, so that the case fails.
    stays[i] = (!weak && !outside) || IsBrokenParticle<Real, Space>{particles}(i) ? 1 : 0;
  }
};

/// `places` is the scan of the marks.
template <class Real, class Space>
struct MoveSurvivor {
  Span<const Particle<Real>, Space> particles;
  Span<const Real, Space> circulations;
  Span<const Index, Space> places;
  Span<Particle<Real>, Space> new_particles;
  Span<Real, Space> new_circulations;

  HOST_DEVICE void operator()(Index i) const {
    const Index next = i + 1 < places.size() ? places[i + 1] : new_particles.size();
    if (next == places[i]) return;
    new_particles[places[i]] = particles[i];
    new_circulations[places[i]] = circulations[i];
  }
};

}  // namespace lissom::vortex
