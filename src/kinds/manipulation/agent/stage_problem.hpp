#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kinds/manipulation/agent/plan.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {

/// A stage as the optimiser sees it: with the plan's moves alone, and perhaps the last reward
/// alone. Its actions are added to first_guess(). An episode that ends in success earns 1 more for
/// each of its steps. Turns are scaled to the limit of shifts, so one learning rate serves both,
/// and every method sets them.
class StageProblem final : public optimize::Environments {
 public:
  StageProblem(const manipulation::Task& task, const Plan& plan,
               const manipulation::Settings& settings, Counters& counters);

  /// The task's actions for a whole episode of these.
  std::vector<double> expand(std::span<const double> actions) const;

  const optimize::Problem& problem() const override { return problem_; }
  void reset(std::span<const optimize::Start> starts) override;
  void step(std::span<const double> actions, std::span<double> rewards) override;
  void observe(std::span<double> observations) override { inner_->observe(observations); }
  optimize::Status status(int environment) override { return inner_->status(environment); }
  bool has_succeeded(int environment) override { return inner_->has_succeeded(environment); }
  std::string save(int environment) override { return inner_->save(environment); }
  void restore(int environment, const std::string& bytes) override {
    inner_->restore(environment, bytes);
  }
  void record(int expected_steps) override;
  void retreat(std::span<const double> by_rewards, std::span<const double> by_observations,
               std::span<double> by_actions) override;
  void finish() override;

 private:
  /// Where a number goes in the task's action, and times what.
  struct Column {
    std::size_t place = 0;
    double scale = 1;
  };

  /// By environment.
  struct Taken {
    /// The task's, before they were kept within their limits.
    std::vector<double> actions;
    /// What the rewards were multiplied by.
    std::vector<double> weights;
  };

  /// Rows of the task's actions, each at its step and not yet within the limits.
  std::vector<double> with_guess(std::span<const double> actions, std::span<const int> steps) const;

  std::unique_ptr<optimize::Environments> inner_;
  optimize::Problem problem_;
  std::vector<Column> columns_;
  std::size_t inner_width_;
  bool scores_end_;
  std::vector<double> guess_;
  bool is_recording_ = false;
  std::vector<Taken> record_;
};

}  // namespace lissom::kinds::tasks
