#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "exec/processor.hpp"
#include "solvers/vortex/scene.hpp"
#include "solvers/vortex/summation.hpp"

namespace lissom::kinds {

config::Key summation_key();

/// Reads the value of that key. Refuses a tree that cannot meet its tolerance; there `auto` sums
/// directly.
vortex::Summation read_summation(const config::Value& summation, vortex::Kernel kernel,
                                 Precision precision);

}  // namespace lissom::kinds
