#include "kinds/manipulation/agent/long_episode.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kinds/manipulation/agent/stage_task.hpp"

namespace lissom::kinds::tasks {

Leg rest(const manipulation::Task& task, int steps) {
  const std::size_t grippers = task.grippers.size();
  return {Grasps(grippers, no_grasp), std::vector<double>(grippers * gripper_actions * steps)};
}

int release_steps(const manipulation::Task& task) {
  return std::max(1, static_cast<int>(std::ceil(task.release_wait / task.step_time() - 1e-9)));
}

LongEpisode::LongEpisode(const manipulation::Task& task, const manipulation::Settings& settings,
                         Counters& counters)
    : task_(task), settings_(settings), counters_(counters), rules_{task.rules.success, {}} {
  const Leg still = rest(task, 1);
  frames_.push_back({.now = {}, .grasps = still.grasps, .action = still.actions});
  manipulation::Snapshot& now = frames_.back().now;
  now.state = task.model.start();
  for (const manipulation::Gripper& gripper : task.grippers) {
    now.hands.push_back(manipulation::grasp(task, gripper, now.state.rods.positions));
  }
  place_hands();
  now.memory = rules_.start(sight());
}

std::optional<std::string> LongEpisode::play(const Leg& leg) {
  if (auto why = why_not(task_, state(), leg.grasps)) return why;
  manipulation::Task task = stage_task(task_, state(), leg.grasps, {});
  task.steps = leg.steps();
  const auto environments = manipulation::make_environments(task, settings_, counters_);
  environments->reset(std::vector<optimize::Start>(1));
  const manipulation::Snapshot& own = environments->snapshot(0);
  std::vector<std::size_t> holding;
  for (std::size_t g = 0; g < leg.grasps.size(); ++g) {
    if (leg.grasps[g] != no_grasp) holding.push_back(g);
  }
  const auto take_hands = [&] {
    for (std::size_t k = 0; k < holding.size(); ++k) {
      frames_.back().now.hands[holding[k]] = own.hands[k];
    }
    place_hands();
  };
  take_hands();

  const Index width = std::ssize(leg.grasps) * gripper_actions;
  for (auto row = leg.actions.begin(); row != leg.actions.end(); row += width) {
    std::vector<double> action;
    for (const std::size_t g : holding) {
      const auto first = row + static_cast<Index>(g) * gripper_actions;
      action.insert(action.end(), first, first + gripper_actions);
    }
    double unused = 0;
    environments->step(action, {&unused, 1});
    if (own.status.has_diverged) return "the scene diverges";

    Frame next = frames_.back();
    frames_.back().grasps = leg.grasps;
    frames_.back().action.assign(row, row + width);
    next.now.state = own.state;
    next.now.broken_rule = own.broken_rule;
    next.reward = 0;
    frames_.push_back(std::move(next));
    take_hands();
    if (own.broken_rule >= 0)
      return "it breaks the rule " + task.rules.failure[own.broken_rule].name;
    frames_.back().reward = value(task_.reward);
    rules_.watch(sight(), frames_.back().now.memory);
  }
  return std::nullopt;
}

double LongEpisode::total() const {
  return std::accumulate(frames_.begin(), frames_.end(), 0.0,
                         [](double sum, const Frame& frame) { return sum + frame.reward; });
}

bool LongEpisode::has_succeeded() const {
  const manipulation::Snapshot& now = frames_.back().now;
  return now.broken_rule < 0 && rules_.has_succeeded(sight(), now.memory);
}

std::vector<manipulation::Verdict> LongEpisode::verdicts() const {
  return rules_.verdicts(sight(), frames_.back().now.memory);
}

double LongEpisode::value(const manipulation::Reward& reward) const {
  return reward.value(sight());
}

bool LongEpisode::meets(const manipulation::Rules& rules) const {
  std::vector<double> memory = rules.start(sight());
  rules.watch(sight(), memory);
  return rules.has_succeeded(sight(), memory);
}

void LongEpisode::return_to(std::size_t number, const Frame& frame) {
  frames_.resize(number);
  frames_.push_back(frame);
  place_hands();
}

manipulation::Sight LongEpisode::sight() const { return {task_.model, state(), poses_}; }

void LongEpisode::place_hands() { poses_ = manipulation::poses_of(frames_.back().now.hands); }

}  // namespace lissom::kinds::tasks
