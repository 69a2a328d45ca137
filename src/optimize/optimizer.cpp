#include "optimize/optimizer.hpp"

#include <algorithm>
#include <numeric>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "comm/communicator.hpp"
#include "optimize/methods.hpp"
#include "optimize/spread.hpp"

namespace lissom::optimize {

LearnerSettings published_learner(Method method) {
  if (method == Method::ppo) return {.critic_layers = {256, 128, 64}, .entropy = 0.005};
  if (method == Method::sac) return {};
  return {.rate = 2e-3, .passes = 16, .temperature_rate = 5e-3};
}

int Settings::episodes_per_round() const {
  if (method == Method::gd) return 1;
  Index count = population;
  if (count == 0) {
    // A multiple of the widest pack, since its lanes cost the same when they are empty.
    constexpr Index lanes = 8;
    count = method == Method::cmaes || method == Method::ppo ? 400 : 100;
    if (episodes < least_full_budget) {
      count = std::max(lanes, count * episodes / least_full_budget / lanes * lanes);
    }
  }
  return static_cast<int>(std::min(count, episodes));
}

Optimizer::Optimizer(const Settings& settings, Environments& own, const Team& team)
    : settings_(settings),
      spread_(team.ranks.size() > 1 ? spread_over(team.ranks, own) : nullptr),
      environments_(spread_ ? *spread_ : own),
      problem_(own.problem()) {
  expect(settings.episodes > 0, "an optimizer has at least one episode");
  expect(settings.initial.empty() ||
             std::ssize(settings.initial) == Index{problem_.steps} * problem_.actions(),
         "initial actions have a row for each step");
}

void Optimizer::advance() {
  take_round();
  ++progress_.rounds;
}

std::string Optimizer::save() const {
  Encoder encoder;
  encoder(progress_, save_own());
  return encoder.take();
}

void Optimizer::restore(const std::string& bytes) {
  std::string own;
  Decoder decoder(bytes);
  decoder(progress_, own);
  restore_own(own);
}

void Optimizer::count(std::span<const double> returns) {
  for (int e = 0; e < std::ssize(returns); ++e) {
    if (environments_.status(e).has_diverged) ++progress_.diverged;
  }
  progress_.episodes += std::ssize(returns);
  progress_.mean_return =
      std::accumulate(returns.begin(), returns.end(), 0.0) / static_cast<double>(returns.size());
}

bool Optimizer::offer(Episode episode, bool has_diverged) {
  progress_.round_return = episode.total;
  if (has_diverged || episode.total <= progress_.best.total) return false;
  progress_.best = std::move(episode);
  return true;
}

RandomKey Optimizer::key(const std::string& stream, Index step) const {
  return {.seed = static_cast<std::uint64_t>(settings_.seed),
          .stream = hash("optimize." + stream),
          .sample = static_cast<std::uint64_t>(settings_.sample),
          .step = static_cast<std::uint64_t>(step)};
}

std::unique_ptr<Optimizer> make_optimizer(const Settings& settings, Environments& own,
                                          const Team& team) {
  if (settings.method == Method::cmaes) return make_cmaes(settings, own, team);
  if (settings.method == Method::gd) return make_gd(settings, own, team);
  if (settings.method == Method::ppo) return make_ppo(settings, own, team);
  if (settings.method == Method::sac) return make_sac(settings, own, team);
  return make_shac(settings, own, team);
}

}  // namespace lissom::optimize
