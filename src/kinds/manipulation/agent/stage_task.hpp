#pragma once

// A stage as a task of its own.

#include <optional>
#include <string>

#include "kinds/manipulation/agent/plan.hpp"

namespace lissom::kinds::tasks {

/// It starts from `state` with only the grippers that hold something, succeeds when the stage is
/// done, and keeps the rules of failure that concern what is left. It has no release or shift.
manipulation::Task stage_task(const manipulation::Task& whole, const coupled::State& state,
                              const Grasps& grasps, const Stage& stage);

/// Drops the rods that are neither held nor named by the reward or by success.
void isolate(manipulation::Task& task);

/// Why the grippers cannot take these grasps, or would break a rule of failure by it.
std::optional<std::string> why_not(const manipulation::Task& whole, const coupled::State& state,
                                   const Grasps& grasps);

}  // namespace lissom::kinds::tasks
