#pragma once

#include <vector>

#include "base/index.hpp"

namespace lissom::runner {

/// The split of each of `count` items. Every leading part of the result is in proportion to within
/// one item in each split, and exactly where the shares allow it; so a longer result extends a
/// shorter one.
std::vector<int> apportion(const std::vector<double>& shares, Index count);

/// The split of each case. All points of a sample go together, unless `first_sample_by_case`: then
/// the points of sample 0 are apportioned themselves, in an order that the seed shuffles so that
/// no split follows an axis of the grid.
std::vector<int> split_cases(const std::vector<double>& shares, Index points, Index samples,
                             bool first_sample_by_case, Index seed);

}  // namespace lissom::runner
