#include "kinds/manipulation/agent/stage_problem.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "kinds/manipulation/agent/first_guess.hpp"
#include "optimize/actions.hpp"

namespace lissom::kinds::tasks {

StageProblem::StageProblem(const manipulation::Task& task, const Plan& plan,
                           const manipulation::Settings& settings, Counters& counters)
    : inner_(manipulation::make_environments(task, settings, counters)),
      problem_(inner_->problem()),
      inner_width_(problem_.actions()),
      scores_end_(plan.settle > 0),
      guess_(first_guess(task)) {
  problem_.groups.clear();
  std::size_t place = 0;
  for (const optimize::ActionGroup& group : inner_->problem().groups) {
    optimize::ActionGroup kept{.names = {}, .limit = task.most_move};
    for (const std::string& name : group.names) {
      if (std::ranges::binary_search(plan.moves, static_cast<int>(place % gripper_actions))) {
        kept.names.push_back(name);
        columns_.push_back({place, group.limit / kept.limit});
      }
      ++place;
    }
    if (!kept.names.empty()) problem_.groups.push_back(std::move(kept));
  }
}

std::vector<double> StageProblem::with_guess(std::span<const double> actions,
                                             std::span<const int> steps) const {
  std::vector<double> result(steps.size() * inner_width_);
  auto next = actions.begin();
  for (std::size_t row = 0; row < steps.size(); ++row) {
    const std::size_t step = std::min(steps[row], problem_.steps - 1);
    for (const auto& [place, scale] : columns_) {
      result[row * inner_width_ + place] = guess_[step * inner_width_ + place] + scale * *next++;
    }
  }
  return result;
}

std::vector<double> StageProblem::expand(std::span<const double> actions) const {
  std::vector<int> steps(actions.size() / columns_.size());
  std::iota(steps.begin(), steps.end(), 0);
  std::vector<double> result = with_guess(actions, steps);
  keep_within_limits(inner_->problem(), result);
  return result;
}

void StageProblem::reset(std::span<const optimize::Start> starts) {
  is_recording_ = false;
  inner_->reset(starts);
}

void StageProblem::step(std::span<const double> actions, std::span<double> rewards) {
  std::vector<int> steps(rewards.size());
  for (int e = 0; e < std::ssize(steps); ++e) steps[e] = inner_->status(e).step;
  Taken taken{with_guess(actions, steps), std::vector<double>(rewards.size(), 1)};
  std::vector<double> limited = taken.actions;
  keep_within_limits(inner_->problem(), limited);
  inner_->step(limited, rewards);
  for (int e = 0; e < std::ssize(rewards); ++e) {
    const bool is_last = steps[e] + 1 == problem_.steps && inner_->status(e).step > steps[e];
    if (scores_end_) taken.weights[e] = is_last ? problem_.steps : 0;
    rewards[e] *= taken.weights[e];
    if (is_last && inner_->has_succeeded(e)) rewards[e] += problem_.steps;
  }
  if (is_recording_) record_.push_back(std::move(taken));
}

void StageProblem::record(int expected_steps) {
  is_recording_ = true;
  record_.clear();
  inner_->record(expected_steps);
}

void StageProblem::retreat(std::span<const double> by_rewards,
                           std::span<const double> by_observations, std::span<double> by_actions) {
  Taken taken = std::move(record_.back());
  record_.pop_back();
  std::ranges::transform(taken.weights, by_rewards, taken.weights.begin(), std::multiplies());
  std::vector<double> by_inner(taken.actions.size());
  inner_->retreat(taken.weights, by_observations, by_inner);
  reverse_limits(inner_->problem(), taken.actions, by_inner);
  const std::size_t width = columns_.size();
  for (std::size_t i = 0; i < by_actions.size(); ++i) {
    const Column& column = columns_[i % width];
    by_actions[i] = column.scale * by_inner[i / width * inner_width_ + column.place];
  }
}

void StageProblem::finish() {
  is_recording_ = false;
  inner_->finish();
}

}  // namespace lissom::kinds::tasks
