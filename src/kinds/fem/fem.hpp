#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Finite element soft bodies.
Kind fem_kind();

}  // namespace lissom::kinds
