#include "kinds/vortex/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lissom::kinds {
namespace {

constexpr Index default_segments = 10'000'000;

/// A circulation of this many core_radius^2 / dt is some sixty times what RK4 can follow.
constexpr double runaway_factor = 1000;

}  // namespace

std::optional<std::string> Limits::check_count(Index count, bool count_changes,
                                               std::string_view element) const {
  if (count <= segments || (!count_changes && segments == default_segments)) return std::nullopt;
  return fmt::format("runaway {} count: {} is above limits.segments, {}", element, count, segments);
}

config::Key limits_key() {
  using namespace config;
  return map(
      "limits", "A case fails beyond these. A default holds only for what can grow.",
      {integer("segments", "The number of segments or particles.")
           .at_least(1)
           .or_default(std::to_string(default_segments)),
       real("circulation", "m^2/s", "Of any one segment. auto is 1000 core_radius^2 / time.dt.")
           .above(0)
           .or_word("auto")
           .or_default("auto"),
       real("strength", "m^3/s",
            "Of any one particle, or a segment's circulation times its length. Without it, "
            "particles stop at 1000 times the larger of core_radius^3 / time.dt and the strongest "
            "that the scene gives.")
           .above(0)
           .optional()});
}

Limits read_limits(const config::Value& limits) {
  Limits result;
  result.segments = limits["segments"].integer();
  if (!limits["circulation"].is("auto")) result.circulation = limits["circulation"].real();
  if (limits.has("strength")) result.strength = limits["strength"].real();
  return result;
}

double automatic_circulation_limit(double core_radius, double dt) {
  return runaway_factor * core_radius * core_radius / dt;
}

double automatic_strength_limit(double strongest, double core_radius, double dt) {
  return std::max(runaway_factor * strongest,
                  core_radius * automatic_circulation_limit(core_radius, dt));
}

double strongest_element(const vortex::Scene& scene) {
  double strongest = 0;
  for (const auto& [start, end, circulation] : scene.segments) {
    strongest = std::max(strongest, std::abs(circulation) * norm(end - start));
  }
  for (const vortex::Emitter& emitter : scene.emitters) {
    strongest = std::max(strongest, std::abs(emitter.circulation) * emitter.length);
  }
  return strongest;
}

std::string runaway_strength(std::string_view element, Index number, double strength,
                             double limit) {
  return fmt::format("runaway strength: {} {} has {:.3g} m^3/s, beyond limits.strength, {:.3g}",
                     element, number, strength, limit);
}

}  // namespace lissom::kinds
