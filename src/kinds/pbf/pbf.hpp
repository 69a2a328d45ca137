#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Position based fluids.
Kind pbf_kind();

}  // namespace lissom::kinds
