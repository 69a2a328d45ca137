#pragma once

#include <optional>

#include "config/key.hpp"
#include "config/value.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// The optional map `reseeding`.
config::Key reseeding_key();
/// Takes the whole config.
vortex::Reseeding read_reseeding(const config::Value& config);

/// Beyond these a case has run away, and is stopped.
struct Limits {
  Index segments = 0;
  /// [m^2/s] None for the automatic one.
  std::optional<double> circulation;

  /// [m^2/s]
  double circulation_at(double core_radius, double dt) const;
};

config::Key limits_key();
Limits read_limits(const config::Value& limits);

}  // namespace lissom::kinds
