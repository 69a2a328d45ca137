#pragma once

// One step of time or of load, which is not cut.

#include "solvers/implicit_rod/history.hpp"
#include "solvers/implicit_rod/newton.hpp"

namespace lissom::implicit_rod {

/// A part of what a call to the Solver asks for.
struct Leg {
  /// As they are at the end of the call.
  std::span<const rod::Control> controls;
  double weight = 1;
  /// Of the way that is left to them.
  double share = 1;
  /// [s]
  double duration = 0;
  bool is_static = false;
};

/// Changes the state and the history only if it is solved.
Attempt take_step(const Tables& tables, const Leg& leg, const Limits& limits, LinearSystem& system,
                  coupled::State& state, History& history);

}  // namespace lissom::implicit_rod
