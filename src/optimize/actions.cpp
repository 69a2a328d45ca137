#include "optimize/actions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lissom::optimize {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Calls visit(first, size, norm, limit) for each group of each row that is beyond its limit.
void for_each_excess(const Problem& problem, std::span<const double> actions, const auto& visit) {
  for (std::size_t first = 0; first < actions.size();) {
    for (const ActionGroup& group : problem.groups) {
      const std::span<const double> part = actions.subspan(first, group.names.size());
      const double norm = std::sqrt(dot(part, part));
      if (norm > group.limit) visit(first, part.size(), norm, group.limit);
      first += part.size();
    }
  }
}

}  // namespace

std::vector<double> limits_of(const Problem& problem, bool with_rotations) {
  std::vector<double> limits;
  for (const ActionGroup& group : problem.groups) {
    limits.insert(limits.end(), group.names.size(),
                  with_rotations || !group.is_rotation ? group.limit : 0);
  }
  return limits;
}

void keep_within_limits(const Problem& problem, std::span<double> actions) {
  for_each_excess(problem, actions,
                  [&](std::size_t first, std::size_t size, double norm, double limit) {
                    for (double& value : actions.subspan(first, size)) value *= limit / norm;
                  });
}

void reverse_limits(const Problem& problem, std::span<const double> actions,
                    std::span<double> derivatives) {
  for_each_excess(
      problem, actions, [&](std::size_t first, std::size_t size, double norm, double limit) {
        const double along =
            dot(actions.subspan(first, size), derivatives.subspan(first, size)) / (norm * norm);
        for (std::size_t i = first; i < first + size; ++i) {
          derivatives[i] = (derivatives[i] - along * actions[i]) * limit / norm;
        }
      });
}

bool have_ended(Environments& environments, int count) {
  for (int e = 0; e < count; ++e) {
    if (!environments.status(e).has_ended) return false;
  }
  return true;
}

std::vector<double> play(Environments& environments, std::span<const double> sequences) {
  const Index width = environments.problem().actions();
  const Index steps = environments.problem().steps;
  const auto count = static_cast<int>(std::ssize(sequences) / (steps * width));
  environments.reset(std::vector<Start>(count));
  std::vector<double> actions(count * width);
  std::vector<double> rewards(count);
  std::vector<double> returns(count);
  for (Index step = 0; step < steps && !have_ended(environments, count); ++step) {
    for (Index e = 0; e < count; ++e) {
      std::copy_n(&sequences[(e * steps + step) * width], width, &actions[e * width]);
    }
    environments.step(actions, rewards);
    for (Index e = 0; e < count; ++e) returns[e] += rewards[e];
  }
  return returns;
}

}  // namespace lissom::optimize
