#pragma once

#include <optional>

#include "base/index.hpp"
#include "config/value.hpp"

namespace lissom {

constexpr double max_steps = 1e15;

/// The steps and frames of one case.
struct Schedule {
  double dt = 0;
  Index steps = 0;
  Index every = 1;
  /// How many times the job advances before step 0.
  Index lead = 0;

  /// What progress is measured in. An episode costs little beside the iterations before it.
  Index paced_steps() const { return lead > 0 ? lead : steps; }
  bool is_regular_frame(Index step) const { return step % every == 0; }
  bool is_frame(Index step) const { return is_regular_frame(step) || step == steps; }
  Index frames() const { return steps / every + (is_regular_frame(steps) ? 1 : 2); }
};

/// From `time` and `output` of a whole config.
Schedule read_schedule(const config::Value& root, std::optional<double> automatic_dt);
/// For a case that counts iterations instead. Refuses the keys that it would ignore.
Schedule iteration_schedule(const config::Value& root, Index iterations);
/// For a case that shows an episode after its iterations. Refuses the keys that it would ignore.
Schedule episode_schedule(const config::Value& root, Index iterations, double dt, Index steps);

}  // namespace lissom
