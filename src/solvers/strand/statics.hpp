#pragma once

#include <optional>

#include "base/index.hpp"
#include "solvers/strand/surroundings.hpp"

namespace lissom::strand {

/// Moves the root and the obstacles through a span of time, and lets the strand creep to a stable
/// equilibrium. Returns the iterations, or nothing if it found none.
std::optional<Index> settle(const Model& model, const World& world, Span span, State& state,
                            Scratch& scratch);

}  // namespace lissom::strand
