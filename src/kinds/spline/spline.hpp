#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Dynamic spline beams, and the beam elements that they are compared with.
Kind spline_kind();

}  // namespace lissom::kinds
