#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#include "math/random.hpp"
#include "optimize/environment.hpp"

namespace lissom::optimize {

/// A cart: x += dt v, v += dt u, which then earns 1 - (x^2 + v^2 / 10 + u^2 / 10). Its second
/// action is a rotation that does nothing.
class Cart final : public Environments {
 public:
  static constexpr double dt = 0.4;
  static constexpr double speed_cost = 0.1;
  static constexpr double force_cost = 0.1;
  static constexpr int steps = 5;

  /// A cart diverges below this x, and its gradient overflows below that one.
  double diverges_below = -std::numeric_limits<double>::infinity();
  double overflows_below = -std::numeric_limits<double>::infinity();

  const Problem& problem() const override { return problem_; }

  void reset(std::span<const Start> starts) override {
    states_.assign(starts.size(), {});
    for (std::size_t e = 0; e < starts.size(); ++e) {
      if (!starts[e].is_shifted) continue;
      states_[e].x += uniform({.seed = static_cast<std::uint64_t>(starts[e].seed),
                               .element = static_cast<std::uint64_t>(starts[e].episode)}) -
                      0.5;
    }
  }

  void step(std::span<const double> actions, std::span<double> rewards) override {
    for (std::size_t e = 0; e < states_.size(); ++e) {
      State& s = states_[e];
      rewards[e] = 0;
      s.has_moved = !s.status.has_ended;
      if (!s.has_moved) continue;
      s.u = actions[2 * e];
      s.x += dt * s.v;
      s.v += dt * s.u;
      s.status.has_diverged = s.x < diverges_below;
      s.status.has_ended = ++s.status.step == steps || s.status.has_diverged;
      if (s.status.has_diverged) continue;
      rewards[e] = 1 - s.x * s.x - speed_cost * s.v * s.v - force_cost * s.u * s.u;
    }
    if (!adjoints_.empty()) record_.push_back(states_);
  }

  void observe(std::span<double> observations) override {
    for (std::size_t e = 0; e < states_.size(); ++e) {
      observations[2 * e] = states_[e].x;
      observations[2 * e + 1] = states_[e].v;
    }
  }

  Status status(int e) override { return states_[e].status; }
  bool has_succeeded(int e) override { return std::abs(states_[e].x) < 0.1; }

  std::string save(int e) override {
    return {reinterpret_cast<const char*>(&states_[e]), sizeof(State)};
  }
  void restore(int e, const std::string& bytes) override {
    std::memcpy(&states_[e], bytes.data(), sizeof(State));
  }

  void record(int /*expected_steps*/) override { adjoints_.assign(2 * states_.size(), 0); }

  void retreat(std::span<const double> by_rewards, std::span<const double> by_observations,
               std::span<double> by_actions) override {
    for (std::size_t i = 0; i < by_observations.size(); ++i) adjoints_[i] += by_observations[i];
    for (std::size_t e = 0; e < states_.size(); ++e) {
      const State& s = record_.back()[e];
      by_actions[2 * e] = by_actions[2 * e + 1] = 0;
      if (!s.has_moved || states_[e].status.has_diverged) continue;
      double& by_x = adjoints_[2 * e];
      double& by_v = adjoints_[2 * e + 1];
      by_x -= s.x < overflows_below ? std::nan("") : 2 * by_rewards[e] * s.x;
      by_v -= 2 * by_rewards[e] * speed_cost * s.v;
      by_actions[2 * e] = dt * by_v - 2 * by_rewards[e] * force_cost * s.u;
      by_v += dt * by_x;
    }
    record_.pop_back();
  }

  void finish() override {
    adjoints_.clear();
    states_.assign(states_.size(), {});
  }

 private:
  struct State {
    double x = 1;
    double v = 0;
    double u = 0;
    Status status{};
    bool has_moved = false;
  };

  Problem problem_{{{{"force"}, 2.5}, {{"turn"}, 1, true}}, 2, steps};
  std::vector<State> states_;
  std::vector<std::vector<State>> record_;
  std::vector<double> adjoints_;
};

}  // namespace lissom::optimize
