#pragma once

#include <vector>

#include "studies/constraints/observation.hpp"

namespace lissom::constraints {

/// i < j.
struct Pair {
  int i = 0;
  int j = 0;
};

/// The pairs within `reach` of which the first is among the first `fluid` places. Their order
/// depends on the places alone. A period is longer than twice the reach.
std::vector<Pair> find_pairs(const Points& places, Index fluid, double reach,
                             const pbf::Period<double>& period, int dimensions);

}  // namespace lissom::constraints
