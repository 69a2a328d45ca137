#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Discrete elastic rods, with grippers, rigid bodies and MPM bodies.
Kind rod_kind();

}  // namespace lissom::kinds
