#pragma once

#include <memory>
#include <vector>

#include "job/kind.hpp"
#include "kinds/vortex/flux.hpp"
#include "kinds/vortex/limits.hpp"
#include "kinds/vortex/reseeding.hpp"
#include "kinds/vortex/tracers.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

struct VortexCase : Case {
  struct Ring {
    Vec3<double> center;
    Vec3<double> axis;
    double radius = 0;
    double circulation = 0;
    Index segments = 0;
  };

  Precision precision = Precision::float64;
  /// They become segments when the case starts, ahead of those in `scene`.
  std::vector<Ring> rings;
  vortex::Scene scene;
  /// Left out of `scene`.
  Index zero_length_segments = 0;
  Limits limits;
  TracerGroups tracer_groups;
  Planes planes;
  /// Whether each segment becomes a vortex particle.
  bool as_particles = false;
};

config::Keys vortex_keys();
std::unique_ptr<Case> read_vortex_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
