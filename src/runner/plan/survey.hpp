#pragma once

#include <string>
#include <vector>

#include "runner/plan/experiment.hpp"

namespace lissom::runner {

/// What HDF5 spends on the groups and attributes of one case, roughly.
constexpr Index case_overhead_bytes = 6000;

/// What a look at some cases says about all of them.
struct Survey {
  /// Of the whole output, uncompressed.
  double bytes = 0;
  int max_batch = 1;
  /// Of the longest case.
  Index steps = 0;
  /// "single", "double" or both.
  std::string precision;
  std::vector<std::string> warnings;
};

/// Checks the files that a config names and prepares cases spread over its sweep: every point,
/// unless they are very many or very large. Throws an InputError for an invalid one; where scenes
/// are drawn, only if none that it tries is valid.
Survey survey(const Experiment& experiment);

}  // namespace lissom::runner
