// CMA-ES on actions that are held for a segment of steps, each as a share of its limit.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "optimize/actions.hpp"
#include "optimize/methods.hpp"
#include "optimize/strategy.hpp"

namespace lissom::optimize {
namespace {

class Cmaes final : public Optimizer {
 public:
  Cmaes(const Settings& settings, Environments& own, const Team& team)
      : Optimizer(settings, own, team),
        limits_(limits_of(problem_, true)),
        width_(std::ssize(limits_)),
        length_(problem_.steps * width_),
        strategy_(first_mean(), settings.cmaes.sigma, settings.episodes_per_round()) {}

 private:
  /// Which number of a point gives this number of a sequence.
  Index source_of(Index i) const {
    return i / width_ / settings_.cmaes.segment_steps * width_ + i % width_;
  }

  std::vector<double> first_mean() const {
    std::vector<double> mean(source_of(length_ - 1) + 1);
    std::vector<double> counts(mean.size());
    for (Index i = 0; i < std::ssize(settings_.initial); ++i) {
      const Index k = source_of(i);
      if (limits_[i % width_] == 0) continue;
      mean[k] += (settings_.initial[i] / limits_[i % width_] - mean[k]) / ++counts[k];
    }
    return mean;
  }

  /// Sequences of actions, which may be beyond the limits.
  std::vector<double> unfold(std::span<const double> points) const {
    const Index size = std::ssize(strategy_.mean());
    std::vector<double> sequences(std::ssize(points) / size * length_);
    for (Index i = 0; i < std::ssize(sequences); ++i) {
      sequences[i] = limits_[i % width_] * points[i / length_ * size + source_of(i % length_)];
    }
    return sequences;
  }

  /// Beyond a limit the return is flat, and a mean that strays there would never come back. So
  /// there a point pays for its excess, after Hansen et al., IEEE Trans. Evol. Comput. 13 (2009).
  std::vector<double> penalties(std::span<const double> wanted, std::span<const double> taken,
                                std::vector<double> returns) const {
    const std::vector<double> mean = unfold(strategy_.mean());
    std::vector<double> allowed = mean;
    keep_within_limits(problem_, allowed);
    std::ranges::sort(returns);
    const double spread = returns[returns.size() * 3 / 4] - returns[returns.size() / 4];
    const double weight = 2 * spread / (strategy_.mean_variance() * static_cast<double>(length_));
    std::vector<double> all(returns.size());
    for (Index i = 0; i < std::ssize(wanted) && std::isfinite(weight); ++i) {
      if (mean[i % length_] == allowed[i % length_] || limits_[i % width_] == 0) continue;
      all[i / length_] += weight * std::pow((wanted[i] - taken[i]) / limits_[i % width_], 2);
    }
    return all;
  }

  void take_round() override {
    const int population = settings_.episodes_per_round();
    const std::vector<double> wanted = unfold(strategy_.sample(key("cmaes", progress_.rounds)));
    std::vector<double> taken = wanted;
    keep_within_limits(problem_, taken);
    const std::vector<double> returns = play(environments_, taken);
    count(returns);

    std::vector<std::pair<bool, double>> costs(population);
    for (int e = 0; e < population; ++e) {
      costs[e] = {environments_.status(e).has_diverged, -returns[e]};
    }
    const Index best = std::ranges::min_element(costs) - costs.begin();
    const auto first = taken.begin() + best * length_;
    offer({{first, first + length_}, returns[best]}, costs[best].first);

    const std::vector<double> paid = penalties(wanted, taken, returns);
    for (int e = 0; e < population; ++e) costs[e].second += paid[e];
    std::vector<int> ranking(population);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](int e) { return costs[e]; });
    strategy_.update(ranking);
  }

  std::string save_own() const override { return encode(strategy_); }
  void restore_own(const std::string& bytes) override { Decoder{bytes}(strategy_); }

  std::vector<double> limits_;
  /// The numbers in an action, and in a sequence.
  Index width_;
  Index length_;
  Strategy strategy_;
};

}  // namespace

std::unique_ptr<Optimizer> make_cmaes(const Settings& settings, Environments& own,
                                      const Team& team) {
  return std::make_unique<Cmaes>(settings, own, team);
}

}  // namespace lissom::optimize
