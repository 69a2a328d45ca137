#pragma once

#include <optional>
#include <vector>

#include "job/kind.hpp"
#include "optimize/optimizer.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {

/// How the episode that a case shows is played.
struct Rollout {
  /// A row for each step, unless there is a policy.
  std::vector<double> actions;
  std::optional<learn::Network> policy;
  optimize::Start start;
  /// The deviation of what is added to an action, as a share of its limit, and for how many steps
  /// a draw is kept.
  double noise = 0;
  int noise_steps = 1;
  /// From how many shifted starts it is also tried.
  Index trials = 0;
};

struct TaskCase : Case {
  manipulation::Task task;
  /// Without its processor.
  manipulation::Settings settings;
  /// A search replaces the actions or the policy of the rollout by its best.
  std::optional<optimize::Settings> search;
  Rollout rollout;
};

/// The iterations, ranks and memory of the case's search.
void outline_search(const optimize::Problem& problem, TaskCase& into);

config::Keys manipulation_keys();
std::unique_ptr<Case> read_task_case(const config::Value& config, const CaseContext& context);

std::unique_ptr<manipulation::TaskEnvironments> environments_of(const TaskCase& from,
                                                                const JobContext& context);

}  // namespace lissom::kinds::tasks
