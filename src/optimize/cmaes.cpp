// CMA-ES on actions that are held for a segment of steps, each as a share of its limit.

#include <algorithm>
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

  void take_round() override {
    const int population = settings_.episodes_per_round();
    const std::vector<double> points = strategy_.sample(key("cmaes", progress_.rounds));
    const Index size = std::ssize(points) / population;
    std::vector<double> sequences(population * length_);
    for (Index e = 0; e < population; ++e) {
      for (Index i = 0; i < length_; ++i) {
        sequences[e * length_ + i] = limits_[i % width_] * points[e * size + source_of(i)];
      }
    }
    keep_within_limits(problem_, sequences);
    const std::vector<double> returns = play(environments_, sequences);
    count(returns);

    std::vector<std::pair<bool, double>> costs(population);
    for (int e = 0; e < population; ++e) {
      costs[e] = {environments_.status(e).has_diverged, -returns[e]};
    }
    std::vector<int> ranking(population);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](int e) { return costs[e]; });
    strategy_.update(ranking);
    const int best = ranking.front();
    const auto first = sequences.begin() + best * length_;
    offer({{first, first + length_}, returns[best]}, costs[best].first);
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
