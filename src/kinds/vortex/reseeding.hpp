#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// The optional map `reseeding`.
config::Key reseeding_key();
/// Takes the whole config.
vortex::Reseeding read_reseeding(const config::Value& config);

}  // namespace lissom::kinds
