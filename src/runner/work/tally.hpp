#pragma once

#include <atomic>

#include "base/index.hpp"

namespace lissom::runner {

/// How much is done, in parts of a case.
struct Tally {
  static constexpr Index whole_case = 1'000'000'000;

  Index computed = 0;
  /// Found in checkpoints, and so no guide to the speed.
  Index restored = 0;

  static void fields(auto& self, auto& visit) { visit(self.computed, self.restored); }
};

/// The tally of one rank, which its threads add to.
struct LiveTally {
  std::atomic<Index> computed = 0;
  std::atomic<Index> restored = 0;

  Tally read() const { return {computed, restored}; }
};

}  // namespace lissom::runner
