#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Soft multicopters. docs/multicopter.md is the manual.
Kind drone_kind();

}  // namespace lissom::kinds
