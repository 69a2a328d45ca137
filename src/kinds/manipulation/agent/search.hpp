#pragma once

#include <vector>

#include "kinds/manipulation/agent/plan.hpp"
#include "math/random.hpp"

namespace lissom::kinds::tasks {

/// Up to `count` different grasps that the arms can take, spread over the stage's ranges. The key's
/// element is not used.
std::vector<Grasps> propose_grasps(const manipulation::Task& task, const coupled::State& state,
                                   const Stage& stage, int count, RandomKey key);

}  // namespace lissom::kinds::tasks
