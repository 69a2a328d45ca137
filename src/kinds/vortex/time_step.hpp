#pragma once

#include "kinds/vortex/case.hpp"

namespace lissom::kinds {

/// Sets the automatic time step of a case that has been read, or warns of a given one that is above
/// the stability limit. Takes the whole config.
void outline_time_step(const config::Value& config, VortexCase& into);

}  // namespace lissom::kinds
