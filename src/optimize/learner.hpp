#pragma once

// What PPO, SAC, SHAC and SAPO share: a Gaussian policy, and a batch of episodes from shifted
// starts.

#include "optimize/net.hpp"
#include "optimize/scaler.hpp"

namespace lissom::optimize {

inline constexpr float least_log_deviation = -5;
inline constexpr float most_log_deviation = 2;

/// How the four differ in their networks.
struct Design {
  learn::Activation activation = learn::Activation::relu;
  Adam<float> adam{};
  bool with_rotations = true;
  /// Otherwise each number of an action has one deviation for all observations.
  bool deviation_varies = false;
  float first_log_deviation = 0;
};

/// Rows of u = mean + deviation * noise, whose tanh is an action as a share of its limits.
struct Draw {
  Floats noise;
  Floats log_deviation;
  Floats u;
  /// By row: minus the log of the density of tanh(u).
  std::vector<double> entropy;
};

/// The weight of the entropy, which Adam steers so that the entropy meets a target.
struct Temperature {
  double logarithm = 0;
  double rate = 0;
  double target = 0;
  Adam<double> adam{};

  double value() const { return std::exp(logarithm); }
  void steer(double entropy);

  static void fields(auto& self, auto& visit) { visit(self.logarithm, self.adam); }
};

class Learner : public Optimizer {
 public:
  std::optional<learn::Network> policy() const override;

 protected:
  Learner(const Settings& settings, Environments& own, const Team& team, Design design);

  /// Takes the freshly reset environments through their episodes, and learns from them.
  virtual void learn_from_episodes() = 0;
  virtual std::string save_method() const = 0;
  virtual void restore_method(const std::string& bytes) = 0;

  /// From an input and `extra` more numbers to the mean reward of the steps that are left, which
  /// horizon() makes a value.
  Net make_critic(int number, int extra) const;
  /// The sum of the discounts from this step to the end.
  double horizon(int step) const;
  /// For a method that takes `updates` in all.
  Temperature make_temperature(Index updates) const;

  /// By environment: whether it has not ended.
  std::vector<char> running();
  /// The unscaled inputs at this step. The scaler learns from those that are running.
  Floats look(int step);
  /// From the actor's outputs, which are the means and then the logs of the deviations.
  Draw draw(Rows outputs, RandomKey random) const;
  /// The derivatives by one row of the actor's outputs, from those by tanh(u) and by the entropy.
  void reverse_draw(const Draw& drawn, Index row, Rows by_squashed, float by_entropy,
                    std::span<float> by_outputs) const;
  /// The actions of rows of u, before their groups are kept within the limits.
  std::vector<double> actions_of(Rows u) const;
  /// Takes a step in each environment, and returns the rewards.
  std::vector<double> act(Rows u);
  void train_actor(Rows inputs, const Net::Loss& loss, double rate);
  void train(Net& net, Rows gradient, double rate);

  LearnerSettings learner_;
  Design design_;
  Team team_;
  /// The environments, the numbers in an input, and those in an action that the policy sets.
  int count_;
  int inputs_;
  std::vector<double> limits_;
  std::vector<int> columns_;
  int width_;
  Scaler scaler_;
  Net actor_;

 private:
  void take_round() final;
  std::string save_own() const final;
  void restore_own(const std::string& bytes) final;
  learn::Network network_of(Rows weights, const Scaler& scaler) const;
  /// Plays the policy without noise from the nominal start, and keeps it if it is the best.
  void judge();

  std::vector<double> returns_;
  Floats best_weights_;
  Scaler best_scaler_;
};

}  // namespace lissom::optimize
