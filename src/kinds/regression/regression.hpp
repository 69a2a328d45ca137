#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Networks that predict some arrays of a dataset from others.
Kind regression_kind();

}  // namespace lissom::kinds
