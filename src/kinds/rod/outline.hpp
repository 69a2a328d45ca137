#pragma once

#include "kinds/rod/case.hpp"

namespace lissom::kinds::rods {

/// [s] Before the drives are known, on which an automatic step depends.
double guess_duration(const config::Value& config, const RodCase& from);

/// Finds the step, the schedule and the stride, and refuses what the method cannot take.
void outline_steps(const config::Value& config, RodCase& into);

/// Memory and batches.
void outline_size(RodCase& into);

}  // namespace lissom::kinds::rods
