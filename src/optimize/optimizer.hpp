#pragma once

// Six ways to raise the return, the plain sum of an episode's rewards. The defaults are DLO-Lab's.
//
//   const auto optimizer = make_optimizer({.method = Method::gd, .episodes = 40}, environments,
//   team); while (!optimizer->is_done()) optimizer->advance(); play(environments,
//   optimizer->progress().best.actions);

#include <limits>
#include <memory>
#include <optional>

#include "learn/network.hpp"
#include "optimize/environment.hpp"

namespace lissom {
class Communicator;
}

namespace lissom::optimize {

enum class Method : unsigned char { cmaes, gd, ppo, sac, shac, sapo };

/// The others find one sequence of actions, from the nominal start.
constexpr bool learns_policy(Method method) { return method >= Method::ppo; }

struct CmaesSettings {
  /// The first deviation, as a share of each action's limit.
  double sigma = 0.5;
  /// An action is held for this many steps.
  int segment_steps = 10;
};

struct GdSettings {
  /// In the unit of the actions. It falls to `last_rate` along a cosine.
  double rate = 1e-3;
  double last_rate = 1e-6;
  double clip = 1000;
};

/// Of the methods that learn a policy. Each reads those that its key lists.
struct LearnerSettings {
  std::vector<int> layers{256, 128, 64};
  std::vector<int> critic_layers{256, 256};
  double rate = 5e-4;
  double critic_rate = 5e-4;
  double discount = 0.99;
  double lambda = 0.95;
  /// The most rows in an update of PPO or SAC.
  int batch = 2048;
  /// Over the data of a round of PPO, or of a window for the critics of SHAC and SAPO.
  int passes = 5;
  /// Steps that a gradient of SHAC or SAPO goes back through.
  int window = 20;
  /// PPO's bonus, or the first temperature of SAC and SAPO.
  double entropy = 1;
  double temperature_rate = 1e-3;
  /// SAC's transitions: the most that it keeps, and those with random actions at the start.
  int buffer = 500'000;
  int warmup = 20'000;
};

LearnerSettings published_learner(Method method);

/// Below this budget of episodes, the smallest that was published, rounds shrink in proportion.
inline constexpr Index least_full_budget = 8000;

struct Settings {
  Method method = Method::cmaes;
  /// It takes as many whole rounds as fit.
  Index episodes = 20'000;
  /// The episodes of a round. 0 follows the method and the budget. GD always has 1.
  int population = 0;
  /// These two key the random numbers.
  Index seed = 0;
  Index sample = 0;
  CmaesSettings cmaes{};
  GdSettings gd{};
  /// Otherwise the published ones.
  std::optional<LearnerSettings> learner{};
  /// Where CMA-ES and GD start, a row for each step. Empty for zero.
  std::vector<double> initial{};

  int episodes_per_round() const;
  Index rounds() const { return episodes / episodes_per_round(); }
};

struct Episode {
  /// A row for each step of the problem.
  std::vector<double> actions;
  double total = -std::numeric_limits<double>::infinity();

  static void fields(auto& self, auto& visit) { visit(self.actions, self.total); }
};

struct Progress {
  Index rounds = 0;
  Index episodes = 0;
  Index diverged = 0;
  /// Updates, or episodes' shares of them, that were left out because a gradient overflowed.
  Index overflows = 0;
  /// Of the last round's episodes.
  double mean_return = 0;
  /// What the last round offers: its best episode, or its policy's without noise or shift.
  double round_return = 0;
  /// The best of those. It has no actions as long as all of them have diverged.
  Episode best;

  static void fields(auto& self, auto& visit) {
    visit(self.rounds, self.episodes, self.diverged, self.overflows, self.mean_return,
          self.round_return, self.best);
  }
};

/// Who shares the work. No bit of a result depends on it.
struct Team {
  Communicator& ranks;
  /// For the networks. The environments have their own.
  int threads = 1;
};

/// With several ranks, advance() is collective, and all of them hold the same state.
class Optimizer {
 public:
  Optimizer(const Settings& settings, Environments& own, const Team& team);
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  virtual ~Optimizer() = default;

  /// One round of whole episodes, with its updates. It starts by resetting the environments, so
  /// they are free for other uses between rounds.
  void advance();
  bool is_done() const { return progress_.rounds >= settings_.rounds(); }
  const Progress& progress() const { return progress_; }
  /// That of the best episode, for a `Policy`.
  virtual std::optional<learn::Network> policy() const { return std::nullopt; }

  /// All that later rounds depend on, for an optimizer of the same settings.
  std::string save() const;
  void restore(const std::string& bytes);

 protected:
  virtual void take_round() = 0;
  virtual std::string save_own() const = 0;
  virtual void restore_own(const std::string& bytes) = 0;

  /// Counts the episodes that the environments have just ended.
  void count(std::span<const double> returns);
  /// Sets what the round offers, and returns whether that is the best so far.
  bool offer(Episode episode, bool has_diverged);
  RandomKey key(const std::string& stream, Index step) const;

  Settings settings_;
  /// Those of all ranks as one batch; null on a lone rank.
  std::unique_ptr<Environments> spread_;
  Environments& environments_;
  const Problem& problem_;
  Progress progress_;
};

/// `own` are this rank's environments. They and the ranks must outlive the optimizer.
std::unique_ptr<Optimizer> make_optimizer(const Settings& settings, Environments& own,
                                          const Team& team);

}  // namespace lissom::optimize
