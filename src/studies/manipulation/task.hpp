#pragma once

// A scene, the grippers that act on it, and what they are to achieve. docs/tasks.md describes it.

#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "geometry/shape.hpp"
#include "studies/manipulation/arm.hpp"
#include "studies/manipulation/reward.hpp"
#include "studies/manipulation/rules.hpp"

namespace lissom::manipulation {

struct Gripper {
  Arm arm;
  /// Numbered as in the model. It stays between the fingers, and the rod swivels about it.
  int vertex = 0;
  /// Whether the next vertex, or at a tip the one before, is held too, so that the rod turns with
  /// the hand.
  bool holds_edge = false;
};

/// What the optimisers take from a task, unless the user says otherwise.
struct Tuning {
  /// The whole budget.
  Index episodes = 20000;
  /// Of CMA-ES. A population of 0 follows the budget.
  int population = 0;
  int segment_steps = 10;
  /// Of CMA-ES at the start [m].
  double sigma = 0.05;
  /// Of gradient descent on actions.
  double learning_rate = 1e-3;
};

struct Task {
  /// Its start is that of an episode. It has no handles: those follow from the members below.
  coupled::Model model;
  /// Of the rigid bodies, where the config placed them.
  std::vector<geometry::Shape> shapes;
  /// Vertices that never move.
  std::vector<int> pins;
  std::vector<Gripper> grippers;

  /// A control step is `frames` runs of `stride` steps of `dt` [s]. A hand moves at constant speed
  /// within a frame.
  double dt = 2e-4;
  int stride = 5;
  int frames = 20;
  /// Control steps in an episode.
  int steps = 100;
  /// If positive, the grippers open after the last step's move, and the scene runs this much longer
  /// before that step is scored [s].
  double release_wait = 0;

  /// With which a hand follows its target [s].
  double lag = 0.1;
  /// A target stays within this of its arm's base, and is not lowered where it is at or below this
  /// height [m].
  double reach = 0.85;
  double lowest = 0.03;
  /// Of an action, in one step: [m], and about each axis [rad].
  double most_move = 0.01;
  double most_turn = 0.0017453292519943296;
  /// A shifted start moves all rods evenly within this much each way [m].
  Vec3<double> shift;

  Reward reward;
  Rules rules;
  Tuning tuning;

  /// Of a control step [s].
  double step_time() const { return dt * stride * frames; }
};

/// Makes episodes start from `state`. With other grippers, steps or rewards, the task is then the
/// next stage of a longer one; each hand starts at its grasp.
void start_from(Task& task, const coupled::State& state);

/// The vertex that a gripper holds beside its own, if it holds an edge.
int second_vertex(const rod::Model& rods, const Gripper& gripper);
/// Its own, and then any second one.
std::vector<int> held_vertices(const rod::Model& rods, const Gripper& gripper);

/// Why one of the task's grippers cannot take its grasp at the start: "is 0.91 m from its base,
/// ...". No environment can be made while any has a reason.
std::optional<std::string> why_no_grasp(const Task& task, int gripper);

}  // namespace lissom::manipulation
