#pragma once

#include "kinds/rod/case.hpp"

namespace lissom::kinds::rods {

/// [s] The run ends no later, whatever step it gets. Needs the rods, and nothing that moves them.
double longest_duration(const config::Value& config, const RodCase& from);

/// Finds the step, the schedule and the stride, and refuses what the method cannot take.
void outline_steps(const config::Value& config, RodCase& into);

/// Memory and batches.
void outline_size(RodCase& into);

}  // namespace lissom::kinds::rods
