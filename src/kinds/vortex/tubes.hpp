#pragma once

#include <vector>

#include "job/kind.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// The optional list `tubes`.
config::Key tubes_key();

/// Takes the whole config, and gives the segments of all its tubes in order; none if it has none.
std::vector<vortex::Segment> read_tubes(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
