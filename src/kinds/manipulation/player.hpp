#pragma once

#include <optional>

#include "kinds/manipulation/case.hpp"
#include "optimize/policy.hpp"

namespace lissom::kinds::tasks {

/// Chooses the actions of a rollout. They depend on the arguments alone.
class Player {
 public:
  /// Both must outlive it.
  Player(const Rollout& rollout, const optimize::Problem& problem);

  /// `episode` keys the noise.
  void act(std::span<const double> observation, int step, Index episode, std::span<double> action);

 private:
  const Rollout& rollout_;
  const optimize::Problem& problem_;
  std::vector<double> limits_;
  std::optional<optimize::Policy> policy_;
};

/// Means over the rollout's trials.
struct Trials {
  double success = 0;
  double total = 0;
  Index diverged = 0;
};

/// Collective. The starts are those that the first samples of a shifted sweep have.
Trials try_shifted_starts(const Rollout& rollout, optimize::Environments& own, Communicator& ranks);

}  // namespace lissom::kinds::tasks
