#pragma once

// Two measures of the circulation through a part of a plane. They agree for closed lines that
// keep a few core radii away from its rim.

#include <cstddef>
#include <numbers>
#include <vector>

#include "solvers/vortex/biot_savart.hpp"
#include "solvers/vortex/particles/particle.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// The parallelogram corner + s a + t b, for s and t from 0 to 1. Its normal is along a x b.
struct Window {
  Vec3<double> corner;
  Vec3<double> a;
  Vec3<double> b;
};

using Sources = std::vector<Source<double>>;

template <class Real>
Sources sources_of(const SegmentArrays<Real>& segments) {
  Sources sources(segments.start.size());
  for (std::size_t j = 0; j < sources.size(); ++j) {
    sources[j] = make_source(vec_cast<double>(segments.start[j]), vec_cast<double>(segments.end[j]),
                             static_cast<double>(segments.circulation[j]));
  }
  return sources;
}

template <class Real>
Sources sources_of(const std::vector<Particle<Real>>& particles) {
  Sources sources(particles.size());
  for (std::size_t j = 0; j < sources.size(); ++j) {
    sources[j].start = sources[j].end = vec_cast<double>(particles[j].position);
    sources[j].strength = std::numbers::inv_pi / 2 * vec_cast<double>(particles[j].strength);
  }
  return sources;
}

/// The integral of the induced velocity round the rim [m^2/s], which is the flux of its curl.
double rim_circulation(const Window& window, const Sources& sources, double core, Kernel kernel);

/// The circulation of the elements that pass through [m^2/s], averaged over the parallel windows
/// within a core radius on either side, so that particles count too.
double crossing(const Window& window, const Sources& sources, double core);

}  // namespace lissom::vortex
