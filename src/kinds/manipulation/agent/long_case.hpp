#pragma once

// A task that has a plan.

#include "kinds/manipulation/agent/agent.hpp"
#include "kinds/manipulation/case.hpp"

namespace lissom::kinds::tasks {

struct LongCase : TaskCase {
  /// It has an optimiser only where the case has a search.
  Assignment assignment;
  /// What is played without one.
  std::vector<Leg> legs;
};

std::unique_ptr<Case> read_long_case(const config::Value& config, const CaseContext& context);

/// Takes a round of the agent in each iteration, and then shows the whole episode.
std::unique_ptr<Job> start_long_task(const LongCase& from, const JobContext& context);

}  // namespace lissom::kinds::tasks
