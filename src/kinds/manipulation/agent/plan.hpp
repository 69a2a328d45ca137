#pragma once

// The key `task.plan`: how a long task is split. docs/agent.md describes it.

#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "studies/manipulation/task.hpp"

namespace lissom::kinds::tasks {

/// By gripper: the vertex that it holds, numbered as in the model, or `no_grasp`.
using Grasps = std::vector<int>;
inline constexpr int no_grasp = -1;
/// A shift and a turn.
inline constexpr int gripper_actions = 6;

/// The vertices among which a gripper's grasp is sought.
struct GraspRange {
  int gripper = 0;
  int first = 0;
  int last = 0;
};

struct Stage {
  std::string about;
  /// A gripper without one rests. Empty in a stage that a model wrote.
  std::vector<GraspRange> grasps;
  int steps = 0;
  manipulation::Reward reward;
  /// Its conditions of success tell whether the scene still needs the stage.
  manipulation::Rules done;
};

struct Plan {
  std::string about;
  std::vector<Stage> stages;
  /// Which of a gripper's six numbers the optimiser sets, in rising order.
  std::vector<int> moves;
  /// If positive, the optimiser sees only a stage's reward this long after the release [s].
  double settle = 0;
  /// Whether a stage is optimised without the rods that it neither holds nor names.
  bool isolates = false;
};

config::Key plan_key();
Plan read_plan(const config::Value& plan, const manipulation::Task& task);

}  // namespace lissom::kinds::tasks
