// Adam on every step's translations, with the exact gradient of the return.

#include <algorithm>
#include <numbers>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/adam.hpp"
#include "optimize/methods.hpp"

namespace lissom::optimize {
namespace {

class Gd final : public Optimizer {
 public:
  Gd(const Settings& settings, Environments& own, const Team& team)
      : Optimizer(settings, own, team),
        limits_(limits_of(problem_, false)),
        actions_(settings.initial),
        adam_{.beta2 = 0.99, .clip = settings.gd.clip} {
    actions_.resize(problem_.steps * limits_.size());
    keep_within_limits(problem_, actions_);
  }

 private:
  std::span<double> row(std::vector<double>& rows, int step) const {
    return std::span(rows).subspan(step * limits_.size(), limits_.size());
  }

  void take_round() override {
    environments_.reset(std::vector<Start>(1));
    environments_.record(problem_.steps);
    double total = 0;
    int steps = 0;
    for (; steps < problem_.steps && !have_ended(environments_, 1); ++steps) {
      double reward = 0;
      environments_.step(row(actions_, steps), {&reward, 1});
      total += reward;
    }
    const bool has_diverged = environments_.status(0).has_diverged;
    count({&total, 1});
    offer({actions_, total}, has_diverged);

    std::vector<double> gradient(actions_.size());
    const double by_reward = -1;
    while (steps-- > 0) environments_.retreat({&by_reward, 1}, {}, row(gradient, steps));
    environments_.finish();
    if (has_diverged) {
      back_off();
    } else {
      descend(gradient);
    }
  }

  /// A diverged episode has no gradient, and the same actions would diverge again.
  void back_off() {
    const std::vector<double>& best = progress_.best.actions;
    for (std::size_t i = 0; i < actions_.size(); ++i) {
      actions_[i] = (actions_[i] + (best.empty() ? 0 : best[i])) / 2;
    }
  }

  /// An overflow spoils the steps before it. The later ones still move.
  void descend(std::vector<double>& gradient) {
    bool overflows = false;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      const bool is_spoilt = !(std::abs(gradient[i]) < 1e150);
      overflows = overflows || is_spoilt;
      if (is_spoilt || limits_[i % limits_.size()] == 0) gradient[i] = 0;
    }
    if (overflows) ++progress_.overflows;
    const GdSettings& gd = settings_.gd;
    const double done =
        static_cast<double>(progress_.rounds) / static_cast<double>(settings_.rounds());
    const double rate = std::lerp(std::min(gd.last_rate, gd.rate), gd.rate,
                                  (1 + std::cos(std::numbers::pi * done)) / 2);
    adam_.descend(actions_, gradient, rate);
    keep_within_limits(problem_, actions_);
  }

  std::string save_own() const override {
    Encoder encoder;
    encoder(actions_, adam_);
    return encoder.take();
  }
  void restore_own(const std::string& bytes) override { Decoder{bytes}(actions_, adam_); }

  std::vector<double> limits_;
  std::vector<double> actions_;
  Adam<double> adam_;
};

}  // namespace

std::unique_ptr<Optimizer> make_gd(const Settings& settings, Environments& own, const Team& team) {
  return std::make_unique<Gd>(settings, own, team);
}

}  // namespace lissom::optimize
