#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Learns the constraint of a fluid or a rope from observed positions.
Kind constraint_kind();

}  // namespace lissom::kinds
