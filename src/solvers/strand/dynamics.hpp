#pragma once

#include <optional>

#include "base/index.hpp"
#include "solvers/strand/surroundings.hpp"

namespace lissom::strand {

/// Takes the state through a span of time, in as many parts as it needs. Returns how many, or
/// nothing if it could not follow the motion.
std::optional<Index> step(const Model& model, const World& world, Span span, State& state,
                          Scratch& scratch);

}  // namespace lissom::strand
