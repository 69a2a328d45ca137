#pragma once

// The keys that reward terms and conditions share.

#include "config/key.hpp"
#include "config/value.hpp"
#include "studies/manipulation/measure.hpp"

namespace lissom::kinds::tasks {

/// The choice of a quantity, called `term` if it must have a derivative and otherwise `test`, and
/// the members that say what it is taken of.
config::Keys measure_keys(bool for_reward);

/// From a map with those members. Refuses what the quantity lacks, or has no use for.
manipulation::Measure read_measure(const config::Value& item, const coupled::Model& model,
                                   int grippers);

}  // namespace lissom::kinds::tasks
