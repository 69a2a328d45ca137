#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kinds/manipulation/agent/long_episode.hpp"
#include "kinds/manipulation/agent/options.hpp"
#include "kinds/manipulation/agent/stage_problem.hpp"
#include "optimize/optimizer.hpp"

namespace lissom::kinds::tasks {

struct Assignment {
  Plan plan;
  AgentOptions options;
  /// For each stage, with the trials of its grasps.
  optimize::Settings optimizer;

  /// The most stages that the agent takes on.
  int most_attempts() const;
};

struct Attempt {
  /// Which of the plan's; -1 for one that a model wrote.
  int stage = 0;
  /// The best of the candidates.
  Grasps grasps;
  /// Whether it became part of the episode.
  bool is_kept = false;
  /// The stage's, after the release.
  double reward = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.stage, self.grasps, self.is_kept, self.reward);
  }
};

/// Chooses a stage and its grasps, optimises it, plays it, and looks at the result. All ranks hold
/// the same state, and advance() is collective.
class Agent {
 public:
  struct Log {
    std::vector<Leg> legs;
    std::vector<Attempt> attempts;
    /// Of the exchanges with a model.
    std::vector<std::string> records;
    Index episodes = 0;
    Index diverged = 0;
    /// Why the model left it unable to go on.
    std::string failure;

    static void fields(auto& self, auto& visit) {
      visit(self.legs, self.attempts, self.records, self.episodes, self.diverged, self.failure);
    }
  };

  /// What a round of the optimiser was spent on, and gave.
  struct Round {
    int attempt = 0;
    int candidate = 0;
    double mean_return = 0;
    double round_return = 0;
  };

  /// All of these must outlive it. It adds to the episode, which has not begun.
  Agent(const manipulation::Task& task, const Assignment& assignment, LongEpisode& episode,
        const manipulation::Settings& settings, const JobContext& context);

  /// Takes one round, unless nothing is left to do.
  std::optional<Round> advance();
  const Log& log() const { return log_; }

  std::string save() const;
  /// Plays the legs again. The agent must be new.
  void restore(const std::string& bytes);

 private:
  /// How far the work on the next stage has come.
  struct Work {
    bool is_over = false;
    /// The model's last stages, as it wrote them, and what it is told of those that were tried.
    std::string written;
    std::string history;
    /// Among the plan's, or among those.
    int stage = -1;
    /// Empty between stages.
    std::vector<Grasps> candidates;
    /// How many have had their trial.
    int tried = 0;
    /// The best of them, and its optimiser.
    int leader = 0;
    double leading_return = 0;
    std::string leading_optimizer;

    static void fields(auto& self, auto& visit) {
      visit(self.is_over, self.written, self.history, self.stage, self.candidates, self.tried,
            self.leader, self.leading_return, self.leading_optimizer);
    }
  };

  const std::vector<Stage>& stages() const {
    return options_.has_author() ? written_ : plan_.stages;
  }
  bool is_in_trial() const { return work_.tried < std::ssize(work_.candidates); }
  int candidate() const { return is_in_trial() ? work_.tried : work_.leader; }
  Index trial_rounds() const;

  /// False if no stage is left.
  bool choose_stage();
  std::vector<Grasps> choose_grasps();
  /// Empty if the model gave none that will do.
  std::string consult(const chat::Question& question,
                      const std::function<void(const std::string&)>& read);
  void start_optimizer();
  void end_trial();
  /// Plays the best actions found, and keeps them unless they do harm.
  void play_stage();
  void conclude(const Grasps& grasps, const std::optional<std::string>& fault);

  const manipulation::Task& task_;
  const Assignment& assignment_;
  const Plan& plan_;
  const AgentOptions& options_;
  LongEpisode& episode_;
  manipulation::Settings settings_;
  JobContext context_;

  Log log_;
  Work work_;
  std::vector<Stage> written_;
  std::unique_ptr<StageProblem> problem_;
  std::unique_ptr<optimize::Optimizer> optimizer_;
};

}  // namespace lissom::kinds::tasks
