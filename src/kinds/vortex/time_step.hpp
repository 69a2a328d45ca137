#pragma once

#include "kinds/vortex/case.hpp"

namespace lissom::kinds {

/// Sets the automatic time step of a case that has been read, or warns of a given one that is above
/// the stability limit. Takes the whole config.
void outline_time_step(const config::Value& config, VortexCase& into);

/// The same from the strongest circulation, and the step that bodies and forces allow, which is
/// infinite if there are none. The config must have a time.dt.
void outline_time_step(const config::Value& config, double circulation, double creation_dt,
                       Outline& outline);

}  // namespace lissom::kinds
