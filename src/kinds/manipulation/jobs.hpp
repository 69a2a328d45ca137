#pragma once

#include "kinds/manipulation/case.hpp"

namespace lissom::kinds::tasks {

void report_rollout_constants(const manipulation::Task& task, Report& report);

/// Plays a rollout of the case's task in each lane. `before` counts the episodes that led to them.
/// The case must outlive the job.
std::unique_ptr<Job> start_rollouts(const TaskCase& from, std::vector<Rollout> rollouts,
                                    const optimize::Progress& before, const JobContext& context);

/// Takes a round of the case's search in each iteration, and then plays the best episode.
std::unique_ptr<Job> start_search(const TaskCase& from, const JobContext& context);

}  // namespace lissom::kinds::tasks
