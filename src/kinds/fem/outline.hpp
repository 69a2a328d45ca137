#pragma once

#include "kinds/fem/case.hpp"

namespace lissom::kinds {

/// Fills in the outline and the stable step of a case that has been read.
void outline_body(const config::Value& config, FemCase& into);

}  // namespace lissom::kinds
