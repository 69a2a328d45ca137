#pragma once

#include "learn/evaluator.hpp"
#include "optimize/environment.hpp"

namespace lissom::optimize {

/// The share of an episode that has passed before this step. A policy reads it after the
/// observation, because what is best depends on the time that is left.
inline double progress_at(const Problem& problem, int step) {
  return static_cast<double>(step) / problem.steps;
}

/// A trained policy, without noise. Each number of its action is its limit times the tanh of an
/// output, and each group is then kept within its limit. It does not depend on any batch.
class Policy {
 public:
  /// The problem must outlive it.
  Policy(const learn::Network& network, const Problem& problem);

  void act(std::span<const double> observation, int step, std::span<double> action);

 private:
  const Problem& problem_;
  std::vector<double> limits_;
  learn::Evaluator evaluator_;
  std::vector<double> input_;
};

}  // namespace lissom::optimize
