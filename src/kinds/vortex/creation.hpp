#pragma once

// What adds vorticity as a case runs, apart from bodies. The readers take the whole config.

#include <vector>

#include "job/kind.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// The optional list `emitters`.
config::Key emitters_key();
std::vector<vortex::Emitter> read_emitters(const config::Value& config, const CaseContext& context);

/// The optional list `forces`.
config::Key forces_key();
std::vector<vortex::Force> read_forces(const config::Value& config);

}  // namespace lissom::kinds
