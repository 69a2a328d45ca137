#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// Robot arms that handle rods, and the search for their actions.
Kind manipulation_kind();

}  // namespace lissom::kinds
