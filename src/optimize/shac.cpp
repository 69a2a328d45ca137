// SHAC: Xu et al., "Accelerated policy learning with parallel differentiable simulation", arXiv
// 2204.07137. SAPO adds entropy to it: Xing et al., "Stabilizing reinforcement learning in
// differentiable multiphysics simulation", arXiv 2412.12089.

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/experience.hpp"
#include "optimize/learner.hpp"
#include "optimize/methods.hpp"

namespace lissom::optimize {
namespace {

constexpr Index critic_batches = 4;
/// A target keeps 0.4 of itself.
constexpr float target_share = 0.6f;
/// Beyond this, a derivative would overflow the floats of the actor's gradient.
constexpr double largest_slope = 1e15;
constexpr double most_medians = 3;

Design design_of(Method method) {
  const bool is_soft = method == Method::sapo;
  return {.activation = is_soft ? learn::Activation::silu : learn::Activation::elu,
          .adam = {.beta1 = 0.7, .beta2 = 0.95, .clip = 0.5},
          .with_rotations = false,
          .deviation_varies = is_soft,
          .first_log_deviation = -1};
}

class Shac final : public Learner {
 public:
  Shac(const Settings& settings, Environments& own, const Team& team)
      : Learner(settings, own, team, design_of(settings.method)),
        is_soft_(settings.method == Method::sapo),
        windows_((problem_.steps - 1) / learner_.window + 1),
        critics_{make_critic(0, 0), make_critic(1, 0)},
        targets_{make_critic(0, 0), make_critic(1, 0)},
        temperature_(make_temperature(settings.rounds() * windows_)) {}

 private:
  /// Its inputs and deviations also cover the state after its last step.
  struct Window {
    int first = 0;
    int steps = 0;
    /// Its rewards include the entropy.
    Experience experience;
    std::vector<Draw> draws{};
    /// Of the scaler, by step.
    std::vector<std::vector<double>> deviations{};
  };

  double temperature() const { return is_soft_ ? temperature_.value() : 0; }
  /// SAPO has no targets.
  Net& judge_of(int c) { return is_soft_ ? critics_[c] : targets_[c]; }

  Rows inputs_at(const Window& window, int step) const {
    const Index size = Index{count_} * inputs_;
    return Rows(window.experience.inputs).subspan(step * size, size);
  }

  void learn_from_episodes() override {
    Floats inputs = look(0);
    for (int w = 0; w < windows_ && !have_ended(environments_, count_); ++w) {
      const Index number = progress_.rounds * windows_ + w;
      const double decay =
          1 - static_cast<double>(number) / static_cast<double>(settings_.rounds() * windows_);
      const Window window = collect(w * learner_.window, inputs);
      std::vector<std::string> ends(count_);
      for (int e = 0; e < count_; ++e) ends[e] = environments_.save(e);
      const Floats by_outputs = go_back(window);
      environments_.finish();
      for (int e = 0; e < count_; ++e) environments_.restore(e, ends[e]);

      const Rows acted =
          Rows(window.experience.inputs).first(Index{window.steps} * count_ * inputs_);
      const auto loss = [&](Index row, Rows, std::span<float> slopes) {
        for (Index k = 0; k < std::ssize(slopes); ++k) {
          slopes[k] = by_outputs[row * 2 * width_ + k] / static_cast<float>(count_ * window.steps);
        }
      };
      train_actor(acted, loss, decay * learner_.rate);
      train_critics(window, number, decay * learner_.critic_rate);
      if (is_soft_) temperature_.steer(mean_entropy(window));
    }
  }

  /// `inputs` are the unscaled ones of the present step, before and after.
  Window collect(int first, Floats& inputs) {
    Window window{first, 0, {.environments = count_, .runs = running()}};
    Experience& experience = window.experience;
    const auto keep_inputs = [&] {
      Floats scaled = inputs;
      scaler_.scale(scaled);
      append(experience.inputs, scaled);
      window.deviations.push_back(scaler_.scaling().deviation);
    };
    const int steps = std::min(learner_.window, problem_.steps - first);
    environments_.record(steps);
    keep_inputs();
    for (; window.steps < steps && !have_ended(environments_, count_); ++window.steps) {
      const int step = first + window.steps;
      const Draw& drawn =
          window.draws.emplace_back(draw(actor_.evaluate(inputs_at(window, window.steps)),
                                         key("noise", progress_.rounds * problem_.steps + step)));
      std::vector<double> rewards = act(drawn.u);
      for (int e = 0; e < count_; ++e) rewards[e] += temperature() * drawn.entropy[e];
      append(experience.rewards, rewards);
      append(experience.runs, running());
      inputs = look(step + 1);
      keep_inputs();
    }
    return window;
  }

  /// Adds derivatives by the scaled inputs of a step to those by its observations.
  void unscale(const Window& window, int step, Rows by_inputs,
               std::vector<double>& by_observations) const {
    const Index size = problem_.observations;
    for (Index e = 0; e < count_; ++e) {
      for (Index i = 0; i < size; ++i) {
        by_observations[e * size + i] += by_inputs[e * inputs_ + i] / window.deviations[step][i];
      }
    }
  }

  /// The derivatives by the actor's outputs of minus the discounted rewards and the value after
  /// them, for each step and environment.
  Floats go_back(const Window& window) {
    const std::vector<char>& runs = window.experience.runs;
    // A sum and no mean, so that environments which clip derivatives see them as they do from GD.
    const auto weight_at = [&](int step) { return -std::pow(learner_.discount, step); };
    std::vector<char> is_spoilt(count_);
    for (int e = 0; e < count_; ++e) is_spoilt[e] = environments_.status(e).has_diverged ? 1 : 0;

    std::vector<double> by_observations(Index{count_} * problem_.observations);
    const auto by_rate =
        static_cast<float>(weight_at(window.steps) * horizon(window.first + window.steps) / 2);
    const auto value = [&](Index e, Rows, std::span<float> slope) {
      slope[0] = runs[Index{window.steps} * count_ + e] ? by_rate : 0;
    };
    for (int c = 0; c < 2; ++c) {
      unscale(window, window.steps, judge_of(c).by_inputs(inputs_at(window, window.steps), value),
              by_observations);
    }

    const Index row_size = Index{2} * width_;
    Floats by_outputs(Index{window.steps} * count_ * row_size);
    const auto row_of = [&](Index step, Index e) {
      return std::span(by_outputs).subspan((step * count_ + e) * row_size, row_size);
    };
    for (int step = window.steps; step-- > 0;) {
      const Draw& drawn = window.draws[step];
      const Floats by_squashed = retreat(drawn, weight_at(step), by_observations, is_spoilt);
      for (Index e = 0; e < count_; ++e) {
        if (is_spoilt[e] || !runs[Index{step} * count_ + e]) continue;
        reverse_draw(drawn, e, Rows(by_squashed).subspan(e * width_, width_),
                     static_cast<float>(weight_at(step) * temperature()), row_of(step, e));
      }
      if (step == 0) break;
      const auto given = [&](Index e, Rows, std::span<float> slopes) {
        std::ranges::copy(row_of(step, e), slopes.begin());
      };
      std::ranges::fill(by_observations, 0);
      unscale(window, step, actor_.by_inputs(inputs_at(window, step), given), by_observations);
    }
    tame(by_outputs, is_spoilt);
    return by_outputs;
  }

  /// In contact, a few episodes have exact gradients that are orders of magnitude longer than the
  /// rest, and would alone decide the update. None may exceed a multiple of the median.
  void tame(Floats& by_outputs, const std::vector<char>& is_spoilt) const {
    const auto owner = [&](std::size_t i) { return i / (std::size_t{2} * width_) % count_; };
    std::vector<double> squares(count_);
    for (std::size_t i = 0; i < by_outputs.size(); ++i) {
      if (is_spoilt[owner(i)]) by_outputs[i] = 0;
      squares[owner(i)] += static_cast<double>(by_outputs[i]) * by_outputs[i];
    }
    std::vector<double> sorted = squares;
    std::erase(sorted, 0);
    if (sorted.empty()) return;
    std::ranges::sort(sorted);
    const double most = most_medians * most_medians * sorted[(sorted.size() - 1) / 2];
    for (std::size_t i = 0; i < by_outputs.size(); ++i) {
      const double square = squares[owner(i)];
      if (square > most) by_outputs[i] *= static_cast<float>(std::sqrt(most / square));
    }
  }

  /// Goes back through one step, to the derivatives by tanh(u). Marks those that overflow.
  Floats retreat(const Draw& drawn, double by_reward, std::span<const double> by_observations,
                 std::vector<char>& is_spoilt) {
    std::vector<double> by_actions(count_ * limits_.size());
    environments_.retreat(std::vector<double>(count_, by_reward), by_observations, by_actions);
    reverse_limits(problem_, actions_of(drawn.u), by_actions);
    Floats by_squashed(drawn.u.size());
    for (std::size_t i = 0; i < by_squashed.size(); ++i) {
      const std::size_t e = i / width_;
      const int column = columns_[i % width_];
      const double slope = limits_[column] * by_actions[e * limits_.size() + column];
      if (std::abs(slope) < largest_slope) {
        by_squashed[i] = static_cast<float>(slope);
      } else if (!std::exchange(is_spoilt[e], 1)) {
        ++progress_.overflows;
      }
    }
    return by_squashed;
  }

  void train_critics(const Window& window, Index number, double rate) {
    const Experience& experience = window.experience;
    const auto horizon_of = [&](Index row) {
      return horizon(window.first + static_cast<int>(row / count_));
    };
    const std::array rates{judge_of(0).evaluate(experience.inputs),
                           judge_of(1).evaluate(experience.inputs)};
    std::vector<double> values(experience.runs.size());
    for (Index row = 0; row < std::ssize(values); ++row) {
      values[row] = horizon_of(row) * std::min(rates[0][row], rates[1][row]);
    }
    std::vector<double> targets = experience.targets(values, learner_.discount, learner_.lambda);
    for (Index row = 0; row < std::ssize(targets); ++row) targets[row] /= horizon_of(row);

    std::vector<Index> rows = experience.used_rows();
    const Index batches = std::min(critic_batches, std::ssize(rows));
    for (int pass = 0; pass < learner_.passes; ++pass) {
      shuffle(rows, key("shuffle", number * learner_.passes + pass));
      for (Index b = 0; b < batches; ++b) {
        const std::span<const Index> batch = part_of(rows, b, batches);
        const Floats inputs = pick(experience.inputs, inputs_, batch);
        const auto error = [&](Index k, Rows value, std::span<float> by_value) {
          by_value[0] = static_cast<float>(2 * (value[0] - targets[batch[k]]) /
                                           static_cast<double>(batch.size()));
        };
        for (Net& critic : critics_) train(critic, critic.by_weights(inputs, error), rate);
      }
    }
    for (int c = 0; c < 2 && !is_soft_; ++c) targets_[c].follow(critics_[c], target_share);
  }

  double mean_entropy(const Window& window) const {
    const std::vector<Index> rows = window.experience.used_rows();
    double sum = 0;
    for (const Index row : rows) sum += window.draws[row / count_].entropy[row % count_];
    return sum / static_cast<double>(rows.size());
  }

  std::string save_method() const override {
    Encoder encoder;
    encoder(critics_[0], critics_[1], targets_[0], targets_[1], temperature_);
    return encoder.take();
  }
  void restore_method(const std::string& bytes) override {
    Decoder{bytes}(critics_[0], critics_[1], targets_[0], targets_[1], temperature_);
  }

  bool is_soft_;
  /// In an episode.
  int windows_;
  std::array<Net, 2> critics_;
  std::array<Net, 2> targets_;
  Temperature temperature_;
};

}  // namespace

std::unique_ptr<Optimizer> make_shac(const Settings& settings, Environments& own,
                                     const Team& team) {
  return std::make_unique<Shac>(settings, own, team);
}

}  // namespace lissom::optimize
