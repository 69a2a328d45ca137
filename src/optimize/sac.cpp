// Haarnoja et al., "Soft actor-critic algorithms and applications", arXiv 1812.05905.

#include <algorithm>
#include <array>
#include <numeric>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/experience.hpp"
#include "optimize/learner.hpp"
#include "optimize/methods.hpp"

namespace lissom::optimize {
namespace {

constexpr float target_share = 0.01f;
/// Of the environments, between updates with a full batch.
constexpr Index steps_per_update = 100;

/// The latest steps of the batch, a slot for each, in a ring. A transition that goes on finds its
/// next input in the next slot, so the newest slot is never drawn.
struct Memory {
  Index stored_slots = 0;
  Floats inputs;
  /// tanh(u).
  Floats actions;
  Floats rewards;
  /// Of the episode; -1 where the environment had ended.
  std::vector<int> steps;
  std::vector<char> goes_on;

  static void fields(auto& self, auto& visit) {
    visit(self.stored_slots, self.inputs, self.actions, self.rewards, self.steps, self.goes_on);
  }
};

class Sac final : public Learner {
 public:
  Sac(const Settings& settings, Environments& own, const Team& team)
      : Learner(settings, own, team, {.deviation_varies = true}),
        all_steps_(settings.rounds() * problem_.steps),
        slots_(std::max(learner_.buffer / count_, problem_.steps + 1)),
        warmup_(std::min<Index>(learner_.warmup / count_, all_steps_ / 10)),
        updates_(std::max<Index>(count_ / steps_per_update, 1)),
        batch_(std::max<Index>(
            learner_.batch * std::min<Index>(count_, steps_per_update) / steps_per_update,
            std::min(learner_.batch, 64))),
        critics_{make_critic(0, width_), make_critic(1, width_)},
        targets_{make_critic(0, width_), make_critic(1, width_)},
        temperature_(make_temperature(all_steps_ * updates_)) {}

 private:
  void learn_from_episodes() override {
    for (int step = 0; step < problem_.steps && !have_ended(environments_, count_); ++step) {
      const Index number = memory_.stored_slots;
      const Floats inputs = look(step);
      const std::vector<char> runs = running();
      const Floats u = number < warmup_ ? uniform_draw(number) : policy_draw(inputs, number);
      remember(step, inputs, runs, u, act(u));
      for (Index k = 0; k < updates_ && number >= std::max<Index>(warmup_, 1); ++k) {
        update(number * updates_ + k);
      }
    }
  }

  Floats uniform_draw(Index number) const {
    RandomKey random = key("warmup", number);
    Floats u(Index{count_} * width_);
    for (float& value : u) {
      value = static_cast<float>(std::atanh(0.999 * (2 * uniform(random) - 1)));
      ++random.element;
    }
    return u;
  }

  Floats policy_draw(Floats inputs, Index number) {
    scaler_.scale(inputs);
    return draw(actor_.evaluate(inputs), key("noise", number)).u;
  }

  void remember(int step, Rows inputs, const std::vector<char>& runs, Rows u,
                const std::vector<double>& rewards) {
    const Index first = memory_.stored_slots++ % slots_ * count_;
    const Index rows = std::min(memory_.stored_slots, slots_) * count_;
    memory_.inputs.reserve(std::min(all_steps_, slots_) * count_ * inputs_);
    memory_.inputs.resize(rows * inputs_);
    memory_.actions.resize(rows * width_);
    memory_.rewards.resize(rows);
    memory_.steps.resize(rows);
    memory_.goes_on.resize(rows);
    std::ranges::copy(inputs, &memory_.inputs[first * inputs_]);
    std::ranges::transform(u, &memory_.actions[first * width_],
                           [](float value) { return std::tanh(value); });
    std::ranges::copy(running(), &memory_.goes_on[first]);
    for (int e = 0; e < count_; ++e) {
      memory_.rewards[first + e] = static_cast<float>(rewards[e]);
      memory_.steps[first + e] = runs[e] ? step : -1;
    }
  }

  /// Every slot has an environment that was running, so the search ends.
  std::vector<Index> draw_rows(Index number) const {
    const Index usable = std::min(memory_.stored_slots, slots_) - 1;
    const Index oldest = memory_.stored_slots - 1 - usable;
    std::vector<Index> rows;
    for (RandomKey random = key("replay", number); std::ssize(rows) < batch_; ++random.element) {
      const auto drawn = static_cast<Index>(uniform_below(usable * count_, random));
      const Index row = (oldest * count_ + drawn) % (slots_ * count_);
      if (memory_.steps[row] >= 0) rows.push_back(row);
    }
    return rows;
  }

  Floats scaled_inputs(std::span<const Index> rows) const {
    Floats inputs = pick(memory_.inputs, inputs_, rows);
    scaler_.scale(inputs);
    return inputs;
  }

  /// Each input followed by its action, as the critics read them.
  Floats joined(Rows inputs, Rows actions) const {
    Floats both(inputs.size() + actions.size());
    for (Index k = 0; k < batch_; ++k) {
      float* const end = std::copy_n(&inputs[k * inputs_], inputs_, &both[k * (inputs_ + width_)]);
      std::copy_n(&actions[k * width_], width_, end);
    }
    return both;
  }

  static Floats squashed(Floats u) {
    for (float& value : u) value = std::tanh(value);
    return u;
  }

  void update(Index number) {
    const std::vector<Index> rows = draw_rows(number);
    const Floats inputs = scaled_inputs(rows);
    train_critics(rows, inputs, number);
    train_policy(rows, inputs, number);
    for (std::size_t c = 0; c < critics_.size(); ++c) targets_[c].follow(critics_[c], target_share);
  }

  void train_critics(std::span<const Index> rows, Rows inputs, Index number) {
    std::vector<Index> later(rows.begin(), rows.end());
    for (Index& row : later) row = (row + count_) % (slots_ * count_);
    const Floats next_inputs = scaled_inputs(later);
    const Draw next = draw(actor_.evaluate(next_inputs), key("next", number));
    const Floats next_pairs = joined(next_inputs, squashed(next.u));
    const std::array next_rates{targets_[0].evaluate(next_pairs), targets_[1].evaluate(next_pairs)};
    std::vector<double> targets(batch_);
    for (Index k = 0; k < batch_; ++k) {
      const int step = memory_.steps[rows[k]];
      const double value = horizon(step + 1) * std::min(next_rates[0][k], next_rates[1][k]) +
                           temperature_.value() * next.entropy[k];
      targets[k] =
          (memory_.rewards[rows[k]] + (memory_.goes_on[rows[k]] ? learner_.discount * value : 0)) /
          horizon(step);
    }
    const Floats pairs = joined(inputs, pick(memory_.actions, width_, rows));
    const auto error = [&](Index k, Rows rate, std::span<float> by_rate) {
      by_rate[0] = static_cast<float>(2 * (rate[0] - targets[k]) / static_cast<double>(batch_));
    };
    for (Net& critic : critics_) {
      train(critic, critic.by_weights(pairs, error), learner_.critic_rate);
    }
  }

  void train_policy(std::span<const Index> rows, Rows inputs, Index number) {
    const double share = 1 / static_cast<double>(batch_);
    const Draw drawn = draw(actor_.evaluate(inputs), key("actor_noise", number));
    const Floats pairs = joined(inputs, squashed(drawn.u));
    const std::array rates{critics_[0].evaluate(pairs), critics_[1].evaluate(pairs)};
    Floats by_actions(batch_ * width_);
    for (int c = 0; c < 2; ++c) {
      std::vector<Index> lower;
      for (Index k = 0; k < batch_; ++k) {
        if ((rates[1][k] < rates[0][k]) == (c == 1)) lower.push_back(k);
      }
      const Index columns = inputs_ + width_;
      const Floats by_pairs = critics_[c].by_inputs(
          pick(pairs, columns, lower), [&](Index k, Rows, std::span<float> by_rate) {
            by_rate[0] = static_cast<float>(-share * horizon(memory_.steps[rows[lower[k]]]));
          });
      for (Index k = 0; k < std::ssize(lower); ++k) {
        std::copy_n(&by_pairs[k * columns + inputs_], width_, &by_actions[lower[k] * width_]);
      }
    }
    const auto by_entropy = static_cast<float>(-share * temperature_.value());
    const auto loss = [&](Index k, Rows, std::span<float> by_outputs) {
      reverse_draw(drawn, k, Rows(by_actions).subspan(k * width_, width_), by_entropy, by_outputs);
    };
    train_actor(inputs, loss, learner_.rate);
    temperature_.steer(share * std::accumulate(drawn.entropy.begin(), drawn.entropy.end(), 0.0));
  }

  std::string save_method() const override {
    Encoder encoder;
    encoder(critics_[0], critics_[1], targets_[0], targets_[1], temperature_, memory_);
    return encoder.take();
  }
  void restore_method(const std::string& bytes) override {
    Decoder{bytes}(critics_[0], critics_[1], targets_[0], targets_[1], temperature_, memory_);
  }

  /// These three count steps of the whole batch.
  Index all_steps_;
  Index slots_;
  Index warmup_;
  /// After each of those steps, and the rows of each. A transition is drawn equally often at any
  /// number of environments.
  Index updates_;
  Index batch_;
  std::array<Net, 2> critics_;
  std::array<Net, 2> targets_;
  Temperature temperature_;
  Memory memory_;
};

}  // namespace

std::unique_ptr<Optimizer> make_sac(const Settings& settings, Environments& own, const Team& team) {
  return std::make_unique<Sac>(settings, own, team);
}

}  // namespace lissom::optimize
