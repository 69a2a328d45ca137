#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kinds/manipulation/agent/plan.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {

/// Steps with the same grasps.
struct Leg {
  Grasps grasps;
  /// A row for each step, with six numbers for each of the task's grippers.
  std::vector<double> actions;

  int steps() const { return static_cast<int>(actions.size() / grasps.size() / gripper_actions); }
  static void fields(auto& self, auto& visit) { visit(self.grasps, self.actions); }
};

/// In which nothing is held.
Leg rest(const manipulation::Task& task, int steps);
/// How long the scene is left alone after a stage.
int release_steps(const manipulation::Task& task);

/// An episode of the whole scene, in which grippers let go and grasp again.
class LongEpisode {
 public:
  struct Frame {
    /// With all hands, and the memory of the task's conditions of success.
    manipulation::Snapshot now;
    /// The task's, for the step that led here.
    double reward = 0;
    /// Of the step that follows. Hands are shown at these grasps.
    Grasps grasps;
    std::vector<double> action;
  };

  /// The task and the counters must outlive it.
  LongEpisode(const manipulation::Task& task, const manipulation::Settings& settings,
              Counters& counters);

  /// Goes as far as it can, and says why it stopped short.
  std::optional<std::string> play(const Leg& leg);

  /// From the start, which is frame 0.
  const std::vector<Frame>& frames() const { return frames_; }
  const coupled::State& state() const { return frames_.back().now.state; }
  double total() const;
  bool has_succeeded() const;
  std::vector<manipulation::Verdict> verdicts() const;
  /// These two look at the last frame alone.
  double value(const manipulation::Reward& reward) const;
  bool meets(const manipulation::Rules& rules) const;

  /// Forgets what followed that frame, and makes it the last.
  void return_to(std::size_t number, const Frame& frame);

 private:
  manipulation::Sight sight() const;
  void place_hands();

  const manipulation::Task& task_;
  manipulation::Settings settings_;
  Counters& counters_;
  /// The task's without its failures, which each leg watches for the grippers that it uses.
  manipulation::Rules rules_;
  std::vector<Frame> frames_;
  /// Of the last frame's hands.
  std::vector<geometry::Pose<double>> poses_;
};

}  // namespace lissom::kinds::tasks
