#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/key.hpp"
#include "config/value.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// Beyond these a case has run away, and is stopped. A default holds only for what can grow.
struct Limits {
  Index segments = 0;
  /// [m^2/s] None for the automatic one.
  std::optional<double> circulation;
  /// [m^3/s] Of circulation times length. None for the automatic one, which only particles have.
  std::optional<double> strength;

  /// The cause of failure, if there are too many. `element` is their name.
  std::optional<std::string> check_count(Index count, bool count_changes,
                                         std::string_view element) const;
};

config::Key limits_key();
Limits read_limits(const config::Value& limits);

/// [m^2/s]
double automatic_circulation_limit(double core_radius, double dt);

/// [m^3/s] `strongest` is what strongest_element() gives for the scene.
double automatic_strength_limit(double strongest, double core_radius, double dt);

/// [m^3/s] The largest circulation times length that a scene starts with or emits.
double strongest_element(const vortex::Scene& scene);

/// The cause of failure for an element beyond `limits.strength`.
std::string runaway_strength(std::string_view element, Index number, double strength, double limit);

}  // namespace lissom::kinds
