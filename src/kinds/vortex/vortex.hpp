#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Clouds of vortex segments.
Kind vortex_kind();

}  // namespace lissom::kinds
