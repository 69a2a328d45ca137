#pragma once

#include <vector>

#include "base/index.hpp"

namespace lissom::runner {

/// With fewer cases than ranks: the case that each rank works on, or -1. Ranks are dealt out in
/// turn while a case can use more, and those of one case are neighbours.
std::vector<int> share_ranks(const std::vector<int>& max_ranks, int ranks);

/// How a rank divides its threads. Whole cases scale best, so they come first.
struct ThreadPlan {
  int workers = 1;
  /// How many cases a worker takes at a time.
  Index batch = 1;

  /// Has the rank hold no more cases at a time than this. True if that changes the plan.
  bool hold_at_most(Index cases);

  /// Of worker number `worker`, out of the rank's `threads`.
  int threads_of(int worker, int threads) const {
    return threads / workers + (worker < threads % workers ? 1 : 0);
  }
};

ThreadPlan plan_threads(Index cases, int ranks, int most_workers, int max_batch);

}  // namespace lissom::runner
