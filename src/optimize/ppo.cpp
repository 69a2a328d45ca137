// Schulman et al., "Proximal policy optimization algorithms", arXiv 1707.06347.

#include <algorithm>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/experience.hpp"
#include "optimize/learner.hpp"
#include "optimize/methods.hpp"

namespace lissom::optimize {
namespace {

constexpr double ratio_clip = 0.2;
/// A round that is too small for these many full batches takes smaller ones.
constexpr Index fewest_batches = 4;

class Ppo final : public Learner {
 public:
  Ppo(const Settings& settings, Environments& own, const Team& team)
      : Learner(settings, own, team, {.adam = {.clip = 0.5}}), critic_(make_critic(0, 0)) {}

 private:
  struct Round {
    Experience experience;
    Floats u{};
    /// The log of the density of u, less a constant.
    std::vector<double> log_densities{};
    /// These two have a deviation of about 1.
    std::vector<double> advantages{};
    Floats targets{};
  };

  void learn_from_episodes() override {
    Round round = collect();
    std::vector<Index> rows = round.experience.used_rows();
    if (rows.empty()) return;
    appraise(round, rows);
    const Index batches = std::min(
        std::ssize(rows), std::max(fewest_batches, (std::ssize(rows) - 1) / learner_.batch + 1));
    for (int pass = 0; pass < learner_.passes; ++pass) {
      shuffle(rows, key("shuffle", progress_.rounds * learner_.passes + pass));
      for (Index batch = 0; batch < batches; ++batch) update(round, part_of(rows, batch, batches));
    }
  }

  Round collect() {
    Round round{{.environments = count_, .runs = running()}};
    for (int step = 0; step < problem_.steps && !have_ended(environments_, count_); ++step) {
      Floats inputs = look(step);
      scaler_.scale(inputs);
      const Draw drawn =
          draw(actor_.evaluate(inputs), key("noise", progress_.rounds * problem_.steps + step));
      append(round.experience.inputs, inputs);
      append(round.experience.rewards, act(drawn.u));
      append(round.experience.runs, running());
      append(round.u, drawn.u);
      round.log_densities.resize(round.experience.rewards.size());
      for (Index i = 0; i < std::ssize(drawn.u); ++i) {
        round.log_densities[Index{step} * count_ + i / width_] -=
            drawn.noise[i] * drawn.noise[i] / 2 + drawn.log_deviation[i];
      }
    }
    return round;
  }

  void appraise(Round& round, std::span<const Index> rows) {
    const Experience& experience = round.experience;
    const auto horizon_of = [&](Index row) { return horizon(static_cast<int>(row / count_)); };
    // The first values are the mean reward: any other would be all that the advantages show.
    if (progress_.rounds == 0) {
      for (const Index row : rows) rates_.add(Floats{static_cast<float>(experience.rewards[row])});
    }
    const Floats outputs = critic_.evaluate(experience.inputs);
    const learn::Scaling& scaling = rates_.scaling();
    std::vector<double> values(experience.runs.size());
    for (const Index row : rows) {
      values[row] = horizon_of(row) * (scaling.mean[0] + scaling.deviation[0] * outputs[row]);
    }
    const std::vector<double> targets =
        experience.targets(values, learner_.discount, learner_.lambda);

    Scaler spread(1, 1e-8);
    round.targets.resize(targets.size());
    round.advantages.resize(targets.size());
    for (const Index row : rows) {
      round.targets[row] = static_cast<float>(targets[row] / horizon_of(row));
      rates_.add({&round.targets[row], 1});
      const auto advantage = static_cast<float>(targets[row] - values[row]);
      spread.add({&advantage, 1});
    }
    rates_.scale(round.targets);
    for (const Index row : rows) {
      round.advantages[row] =
          (targets[row] - values[row] - spread.scaling().mean[0]) / spread.scaling().deviation[0];
    }
  }

  void update(const Round& round, std::span<const Index> rows) {
    const Floats inputs = pick(round.experience.inputs, inputs_, rows);
    const double share = 1 / static_cast<double>(rows.size());
    const auto surrogate = [&](Index k, Rows outputs, std::span<float> by_outputs) {
      const Index row = rows[k];
      const auto noise = [&](Index i) {
        return (round.u[row * width_ + i] - outputs[i]) * std::exp(-outputs[width_ + i]);
      };
      double log_ratio = -round.log_densities[row];
      for (Index i = 0; i < width_; ++i) log_ratio -= noise(i) * noise(i) / 2 + outputs[width_ + i];
      const double ratio = std::exp(std::min(log_ratio, 20.0));
      const double advantage = round.advantages[row];
      const bool is_clipped = advantage > 0 ? ratio > 1 + ratio_clip : ratio < 1 - ratio_clip;
      const double by_log_density = is_clipped ? 0 : -share * advantage * ratio;
      for (Index i = 0; i < width_; ++i) {
        by_outputs[i] =
            static_cast<float>(by_log_density * noise(i) * std::exp(-outputs[width_ + i]));
        by_outputs[width_ + i] = static_cast<float>(by_log_density * (noise(i) * noise(i) - 1) -
                                                    share * learner_.entropy);
      }
    };
    train_actor(inputs, surrogate, learner_.rate);
    // The densities above take the deviations as they are, so they must stay where draws are.
    for (float& bias : std::span(actor_.weights()).last(width_)) {
      bias = std::clamp(bias, least_log_deviation, most_log_deviation);
    }
    const auto error = [&](Index k, Rows value, std::span<float> by_value) {
      by_value[0] = static_cast<float>(2 * share * (value[0] - round.targets[rows[k]]));
    };
    train(critic_, critic_.by_weights(inputs, error), learner_.critic_rate);
  }

  std::string save_method() const override {
    Encoder encoder;
    encoder(critic_, rates_);
    return encoder.take();
  }
  void restore_method(const std::string& bytes) override { Decoder{bytes}(critic_, rates_); }

  Net critic_;
  /// Of the critic's targets.
  Scaler rates_{1, 1e-6};
};

}  // namespace

std::unique_ptr<Optimizer> make_ppo(const Settings& settings, Environments& own, const Team& team) {
  return std::make_unique<Ppo>(settings, own, team);
}

}  // namespace lissom::optimize
