#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/memory.hpp"
#include "runner/plan/survey.hpp"

namespace lissom::runner {

/// The limits of each rank.
using RankLimits = std::span<const std::vector<MemoryLimit>>;

struct MemoryFit {
  /// Why the cases cannot run; empty if they can.
  std::string problem;
  /// How many of them one rank may hold at a time.
  Index side_by_side = std::numeric_limits<Index>::max();
};

/// For ranks that share no more cases than there are ranks, as share_ranks deals them.
MemoryFit fit_shared(const std::vector<CaseNeed>& cases, RankLimits limits);

/// For `count` cases that ranks take whole, any of which may meet any other. Each of `sample`
/// stands for an equal part of them.
MemoryFit fit_dealt(std::vector<CaseNeed> sample, Index count, RankLimits limits);

/// For these cases of an experiment, which are in order, as compute() would spread them.
MemoryFit fit_in_memory(const Experiment& experiment, const Survey& survey,
                        const std::vector<Index>& cases, RankLimits limits);

}  // namespace lissom::runner
