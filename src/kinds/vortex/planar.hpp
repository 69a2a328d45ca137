#pragma once

#include <memory>

#include "job/kind.hpp"
#include "solvers/vortex/particles/particle.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// Point vortices in the x-y plane: what `kind: vortex` runs if its config has `point_vortices`.
struct PlanarCase : Case {
  Precision precision = Precision::float64;
  std::vector<vortex::Particle<double>> vortices;
  /// Its probes, free stream and core radius, which may be zero here.
  vortex::Scene scene;
};

/// The optional map `point_vortices`.
config::Key point_vortices_key();

/// The key `core_radius` must allow zero. Takes the whole config, and refuses the keys that mean
/// nothing in 2D.
std::unique_ptr<Case> read_planar_case(const config::Value& config, const CaseContext& context);

std::unique_ptr<Job> start_planar(const PlanarCase& from, const JobContext& context);

}  // namespace lissom::kinds
