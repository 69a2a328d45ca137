#pragma once

// Newton's method for one step of time or of load.

#include <span>
#include <string>

#include "solvers/implicit_rod/problem.hpp"

namespace lissom::implicit_rod {

struct Limits {
  int iterations = 0;
  /// Whether to give up once an edge has turned too far for the step to be accurate.
  bool stay_near = false;
};

struct Attempt {
  enum class End : unsigned char {
    solved,
    /// A shorter step may do.
    too_long,
    hopeless,
  };
  End end = End::solved;
  /// Unless it is solved.
  std::string reason;
  int iterations = 0;
  /// Whether something presses that did not at the start.
  bool struck = false;
  /// A rod whose dead torque leaves its stability open, or -1.
  int doubtful_rod = -1;
};

/// Moves the iterate from the start of a step to its end. `contact_scales` are those of Contacts.
Attempt solve(const Tables& tables, const Problem& problem, const Limits& limits,
              LinearSystem& system, Iterate& iterate, std::span<double> contact_scales);

}  // namespace lissom::implicit_rod
