#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exec/processor.hpp"
#include "optimize/environment.hpp"
#include "studies/manipulation/hand.hpp"

namespace lissom {
class Counters;
}

namespace lissom::manipulation {

/// An episode after some steps. One that has diverged stays as it was before that step.
struct Snapshot {
  coupled::State state;
  /// By gripper.
  std::vector<Hand> hands;
  /// Of the task's rules.
  std::vector<double> memory;
  optimize::Status status;
  /// Which of the rules of failure ended it, or -1. That step earned nothing.
  int broken_rule = -1;
};

struct Settings {
  Precision precision = Precision::float64;
  Processor processor;
  /// Whether retreat() takes the slopes of minus Reward::loss() in place of those of the reward.
  bool follows_loss = false;
  /// If positive, retreat() scales the derivative by the scene's state down to this Euclidean norm
  /// before each step. Gradients are then no longer exact.
  double clip = 0;
};

/// Observations are the positions and then the velocities of all vertices; the position and the
/// velocity of each free body, and then of each soft body's centre; and hand_numbers() of each
/// gripper. An episode that has diverged or broken a rule of failure has not succeeded.
class TaskEnvironments : public optimize::Environments {
 public:
  /// It lasts until the next call that changes the environment.
  virtual const Snapshot& snapshot(int environment) const = 0;
};

optimize::Problem problem_of(const Task& task);

/// Where each hand is told to be, for a Sight.
std::vector<geometry::Pose<double>> poses_of(const std::vector<Hand>& hands);

/// About the most bytes that one environment takes on the host, with a record of some steps.
double environment_bytes(const Task& task, Precision precision, int recorded_steps = 0);

/// They keep a copy of the task. The counters must outlive them.
std::unique_ptr<TaskEnvironments> make_environments(const Task& task, const Settings& settings,
                                                    Counters& counters);

}  // namespace lissom::manipulation
