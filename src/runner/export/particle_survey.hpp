#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/export/particle_case.hpp"
#include "runner/export/writers.hpp"

namespace lissom::runner {

/// What the cases behind one metadata.json have in common, and where they differ.
struct ParticleSurvey {
  Index first_case = 0;
  /// Of the first case. All share its dimensions, frames, interval, spacing and periodic box.
  ParticleScene scene;
  /// Of every particle in every frame.
  Bounds extent;
  /// Around all tanks, if every case has one that stands still.
  std::optional<Bounds> tanks;
  Index most_particles = 0;
  bool same_particles = true;
  bool same_tank = true;
  bool same_forces = true;
  bool same_step = true;
  bool same_viscosity = true;

  /// [m] Within it a network takes two particles for neighbours.
  double connectivity_radius() const;
};

/// Reads every frame. Refuses cases that one metadata.json cannot describe.
ParticleSurvey survey_particles(const std::vector<StoredCase>& cases);

/// Refuses cases on which a network that was trained on `training` cannot run.
void require_same_scales(const ParticleSurvey& survey, const ParticleSurvey& training);

/// Without the rounding error of a product or a quotient: 0.0145, not 0.014499999999999999.
double tidy(double value);

}  // namespace lissom::runner
