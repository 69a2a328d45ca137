#include "kinds/manipulation/player.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "optimize/actions.hpp"
#include "optimize/spread.hpp"

namespace lissom::kinds::tasks {

Player::Player(const Rollout& rollout, const optimize::Problem& problem)
    : rollout_(rollout), problem_(problem), limits_(limits_of(problem, true)) {
  if (rollout.policy) policy_.emplace(*rollout.policy, problem);
}

void Player::act(std::span<const double> observation, int step, Index episode,
                 std::span<double> action) {
  if (policy_) {
    policy_->act(observation, step, action);
  } else {
    std::copy_n(&rollout_.actions[step * action.size()], action.size(), action.begin());
  }
  if (rollout_.noise == 0) return;
  RandomKey key{.seed = static_cast<std::uint64_t>(rollout_.start.seed),
                .stream = hash("manipulation.noise"),
                .sample = static_cast<std::uint64_t>(episode),
                .step = static_cast<std::uint64_t>(step / rollout_.noise_steps)};
  for (; key.element < action.size(); ++key.element) {
    action[key.element] += rollout_.noise * limits_[key.element] * normal(key);
  }
  keep_within_limits(problem_, action);
}

Trials try_shifted_starts(const Rollout& rollout, optimize::Environments& own,
                          Communicator& ranks) {
  constexpr Index most_at_once = 128;
  const optimize::Problem& problem = own.problem();
  const Index seen = problem.observations;
  const Index width = problem.actions();
  const auto environments = spread_over(ranks, own);
  Player player(rollout, problem);
  Trials trials;
  for (Index first = 0; first < rollout.trials; first += most_at_once) {
    const auto count = static_cast<int>(std::min(most_at_once, rollout.trials - first));
    std::vector<optimize::Start> starts(count);
    for (int e = 0; e < count; ++e) starts[e] = {true, rollout.start.seed, first + e};
    environments->reset(starts);
    std::vector<double> observations(count * seen);
    std::vector<double> actions(count * width);
    std::vector<double> rewards(count);
    for (int step = 0; !have_ended(*environments, count); ++step) {
      environments->observe(observations);
      for (Index e = 0; e < count; ++e) {
        player.act(std::span(observations).subspan(e * seen, seen), step, first + e,
                   std::span(actions).subspan(e * width, width));
      }
      environments->step(actions, rewards);
      for (const double reward : rewards) trials.total += reward;
    }
    for (int e = 0; e < count; ++e) {
      if (environments->has_succeeded(e)) ++trials.success;
      if (environments->status(e).has_diverged) ++trials.diverged;
    }
  }
  trials.success /= static_cast<double>(rollout.trials);
  trials.total /= static_cast<double>(rollout.trials);
  return trials;
}

}  // namespace lissom::kinds::tasks
