#pragma once

#include <vector>

#include "studies/manipulation/task.hpp"

namespace lissom::kinds::tasks {

/// Rows of actions from which the search of a stage sets out. Where two grippers hold edges of a
/// rod that the reward aligns with a shape, they follow the ends of the span between them while its
/// hinges turn evenly to the shape's, as seen from above. Otherwise all are zero.
std::vector<double> first_guess(const manipulation::Task& task);

}  // namespace lissom::kinds::tasks
