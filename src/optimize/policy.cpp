#include "optimize/policy.hpp"

#include <cmath>

#include "optimize/actions.hpp"

namespace lissom::optimize {

Policy::Policy(const learn::Network& network, const Problem& problem)
    : problem_(problem), limits_(limits_of(problem, true)), evaluator_(network) {}

void Policy::act(std::span<const double> observation, int step, std::span<double> action) {
  input_.assign(observation.begin(), observation.end());
  input_.push_back(progress_at(problem_, step));
  evaluator_.evaluate(input_, action);
  for (std::size_t i = 0; i < action.size(); ++i) action[i] = limits_[i] * std::tanh(action[i]);
  keep_within_limits(problem_, action);
}

}  // namespace lissom::optimize
