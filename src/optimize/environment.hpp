#pragma once

// What every optimiser sees of a problem. Matrices have a row for each environment, stored by rows.

#include <span>
#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::optimize {

/// Consecutive numbers of an action that are limited together.
struct ActionGroup {
  /// The columns of a file of actions. A gripper g has the group dxg, dyg, dzg [m], and then rxg,
  /// ryg and rzg [rad] as a group each: how far its target moves and turns in one step.
  std::vector<std::string> names;
  /// The optimisers keep the group's Euclidean norm within this. The environment does not clip.
  double limit = 1;
  /// The methods that follow gradients leave rotations at zero.
  bool is_rotation = false;
};

struct Problem {
  std::vector<ActionGroup> groups;
  /// How many numbers an observation has.
  int observations = 0;
  /// Of an episode that does not end early.
  int steps = 0;

  /// How many numbers an action has.
  int actions() const {
    int count = 0;
    for (const ActionGroup& group : groups) count += static_cast<int>(group.names.size());
    return count;
  }
};

/// All that an episode's start depends on.
struct Start {
  /// Otherwise it is the one nominal start, and the numbers below do not matter.
  bool is_shifted = false;
  /// The key of the shift. `episode` counts over all ranks and batches.
  Index seed = 0;
  Index episode = 0;
};

struct Status {
  /// The steps taken since the reset.
  int step = 0;
  /// By its last step, by a rule of failure, or by diverging.
  bool has_ended = false;
  /// It then also has ended, and that step earned nothing.
  bool has_diverged = false;
};

/// Copies of one problem in this process, spread over lanes, threads or a card. No bit of a result
/// depends on those, on an environment's place, or on the other environments.
class Environments {
 public:
  Environments() = default;
  Environments(const Environments&) = delete;
  Environments& operator=(const Environments&) = delete;
  virtual ~Environments() = default;

  virtual const Problem& problem() const = 0;
  /// Makes an environment for each start, of which there is at least one. Their number may change
  /// from reset to reset. Drops a record.
  virtual void reset(std::span<const Start> starts) = 0;
  /// One step of each. One that has ended stays as it is, and earns 0. Rewards are finite.
  virtual void step(std::span<const double> actions, std::span<double> rewards) = 0;
  /// Finite, also for an environment that has diverged.
  virtual void observe(std::span<double> observations) = 0;
  virtual Status status(int environment) = 0;
  /// Whether the episode so far has solved the problem. Asked when it has ended.
  virtual bool has_succeeded(int environment) = 0;

  /// Everything that an environment's future, status and success depend on, as bytes that any
  /// environment of this problem can restore. Restored environments may be at different steps.
  virtual std::string save(int environment) = 0;
  /// After a reset, and outside a record.
  virtual void restore(int environment, const std::string& bytes) = 0;

  // Gradients. Record, step, go back through each step from last to first, and finish.

  /// About `expected_steps` follow. All environments that have not ended are at the same step.
  virtual void record(int expected_steps) = 0;
  /// Goes back through the last step that is still recorded. Takes the derivatives of the loss by
  /// that step's rewards, and by the observations after it (empty for zero), and writes those by
  /// its actions. They are 0 for a step taken after the end, and for every step of an environment
  /// that diverged in the record. Where a gradient overflows, only its own row is not finite.
  virtual void retreat(std::span<const double> by_rewards, std::span<const double> by_observations,
                       std::span<double> by_actions) = 0;
  /// Ends a record that has been gone back through. The environments must then be restored or
  /// reset.
  virtual void finish() = 0;
};

}  // namespace lissom::optimize
