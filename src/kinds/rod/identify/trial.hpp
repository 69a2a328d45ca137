#pragma once

#include <string>
#include <vector>

#include "kinds/rod/identify/case.hpp"
#include "studies/identification/descent.hpp"

namespace lissom::kinds::rods {

/// What came of one set of values.
struct Trial {
  /// Its loss is infinite after a failure, and it has derivatives only if it beat the best.
  identification::Estimate estimate;
  Index steps_per_frame = 0;
  /// By sighting, if it beat the best.
  std::vector<double> misses;
  /// Whether the exact gradient was far from the slope over 2%, and that took its place.
  bool is_rough = false;
  /// Why it could not be run, if so.
  std::string failure;
};

/// Runs the scene at these logarithms of the unknowns. It keeps the best trial's steps to a frame
/// where they are stable and not wasteful, since other steps give a slightly different loss.
Trial try_values(const FitCase& from, const std::vector<double>& logarithms, double to_beat,
                 Index best_steps_per_frame, const JobContext& context);

}  // namespace lissom::kinds::rods
