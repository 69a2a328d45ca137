#include "optimize/optimizer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "optimize/actions.hpp"
#include "optimize/cart.hpp"
#include "optimize/policy.hpp"
#include "optimize/strategy.hpp"
#include "support/thread_ranks.hpp"

namespace lissom::optimize {
namespace {

/// What the cart loses at best from rest at x = 1, by Riccati's recursion over its steps.
double least_cost() {
  constexpr double dt = Cart::dt;
  double xx = 0, xv = 0, vv = 0;
  for (int step = 0; step < Cart::steps; ++step) {
    xx += 1;
    vv += Cart::speed_cost;
    const double uu = Cart::force_cost + dt * dt * vv;
    const double ux = dt * xv;
    const double uv = dt * (dt * xv + vv);
    vv = dt * dt * xx + 2 * dt * xv + vv - uv * uv / uu;
    xv = dt * xx + xv - ux * uv / uu;
    xx -= ux * ux / uu;
  }
  return xx;
}

Settings settings_of(Method method, Index episodes, int population) {
  LearnerSettings learner = published_learner(method);
  learner.layers = {16, 8};
  learner.critic_layers = {32, 16};
  learner.rate = 2e-3;
  learner.critic_rate = 5e-3;
  learner.discount = 1;
  learner.window = 3;
  learner.passes = 4;
  learner.batch = 300;
  learner.buffer = 3000;
  return {.method = method,
          .episodes = episodes,
          .population = population,
          .cmaes = {.segment_steps = 1},
          .gd = {.rate = 0.2},
          .learner = learner};
}

std::unique_ptr<Optimizer> solve(const Settings& settings, Cart& cart, const Team& team) {
  std::unique_ptr<Optimizer> optimizer = make_optimizer(settings, cart, team);
  while (!optimizer->is_done()) optimizer->advance();
  return optimizer;
}

struct Trial {
  const char* name;
  Method method;
  Index episodes;
  int population;
  /// Of the least cost. Standing still costs over twice that.
  double excess;
};

class Methods : public testing::TestWithParam<Trial> {
 protected:
  std::unique_ptr<Communicator> lone_ = lone_rank();
  Team alone_{*lone_};
  Cart cart_;
};

TEST_P(Methods, ReachRiccatisOptimum) {
  const Trial& trial = GetParam();
  const auto optimizer =
      solve(settings_of(trial.method, trial.episodes, trial.population), cart_, alone_);
  const Episode& best = optimizer->progress().best;
  const double excess = (Cart::steps - best.total) / least_cost() - 1;
  EXPECT_GT(excess, -1e-12);
  EXPECT_LT(excess, trial.excess);
  EXPECT_EQ(optimizer->progress().episodes, trial.episodes);
  EXPECT_EQ(play(cart_, best.actions).at(0), best.total);
  ASSERT_EQ(optimizer->policy().has_value(), learns_policy(trial.method));
  if (!learns_policy(trial.method)) return;

  // The least cost goes as the square of the start, and only feedback meets it from another.
  Policy policy(*optimizer->policy(), cart_.problem());
  cart_.reset(std::array{Start{true, 1, 0}});
  std::array<double, 2> observation{};
  std::array<double, 2> action{};
  cart_.observe(observation);
  const double start = observation[0];
  ASSERT_GT(std::abs(start - 1), 0.2);
  double cost = 0;
  for (int step = 0; step < Cart::steps; ++step) {
    double reward = 0;
    cart_.observe(observation);
    policy.act(observation, step, action);
    cart_.step(action, {&reward, 1});
    cost += 1 - reward;
  }
  EXPECT_LT(cost / (start * start * least_cost()) - 1, 2 * trial.excess);
}

TEST_P(Methods, ResumeExactlyOnOtherRanksAndThreads) {
  // Wide enough for the networks' batches to have several parts.
  const Settings settings = settings_of(GetParam().method, 3 * 131, 131);
  const std::string whole = solve(settings, cart_, alone_)->save();
  const auto begun = make_optimizer(settings, cart_, alone_);
  begun->advance();
  const std::string checkpoint = begun->save();
  run_on_thread_ranks(2, [&](Communicator& ranks) {
    Cart own;
    const auto resumed = make_optimizer(settings, own, {ranks, 1 + ranks.rank()});
    resumed->restore(checkpoint);
    while (!resumed->is_done()) resumed->advance();
    EXPECT_TRUE(resumed->save() == whole);
  });
}

TEST_P(Methods, CountDivergedEpisodesAndStillLearn) {
  const Trial& trial = GetParam();
  // The optimum ends a little short of this.
  cart_.diverges_below = -0.1;
  const auto optimizer =
      solve(settings_of(trial.method, trial.episodes / 2, trial.population), cart_, alone_);
  const Progress& progress = optimizer->progress();
  EXPECT_GT(progress.diverged, 0);
  EXPECT_LT(Cart::steps - progress.best.total, 1.5 * least_cost());
  EXPECT_EQ(play(cart_, progress.best.actions).at(0), progress.best.total);
  EXPECT_FALSE(cart_.status(0).has_diverged);
}

TEST(Overflows, SpoilOnlyTheirOwnEpisodes) {
  const auto lone = lone_rank();
  Cart cart;
  cart.overflows_below = -0.1;
  for (const Method method : {Method::gd, Method::shac}) {
    const auto optimizer = solve(settings_of(method, 800, 8), cart, {*lone});
    EXPECT_GT(optimizer->progress().overflows, 0);
    EXPECT_LT(Cart::steps - optimizer->progress().best.total, 1.5 * least_cost());
  }
}

TEST_P(Methods, TakeABudgetOfOneEpisode) {
  EXPECT_EQ(solve(settings_of(GetParam().method, 1, 0), cart_, alone_)->progress().episodes, 1);
}

INSTANTIATE_TEST_SUITE_P(All, Methods,
                         testing::Values(Trial{"cmaes", Method::cmaes, 6000, 20, 1e-6},
                                         Trial{"gd", Method::gd, 1000, 0, 1e-6},
                                         Trial{"ppo", Method::ppo, 4000, 40, 0.02},
                                         Trial{"sac", Method::sac, 4800, 8, 0.02},
                                         Trial{"shac", Method::shac, 1600, 8, 0.02},
                                         Trial{"sapo", Method::sapo, 1600, 8, 0.02}),
                         [](const auto& trial) { return trial.param.name; });

/// How many points it takes, from all ones, until the mean costs less than 1e-9.
int evaluations(const auto& cost, int population, std::uint64_t seed) {
  constexpr std::size_t size = 8;
  Strategy strategy(std::vector<double>(size, 1), 0.5, population);
  std::vector<int> ranking(population);
  std::uint64_t generation = 0;
  for (; cost(strategy.mean()) > 1e-9 && generation < 2000; ++generation) {
    const std::vector<double> points = strategy.sample({.seed = seed, .step = generation});
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::sort(ranking, {},
                      [&](int k) { return cost(std::span(points).subspan(k * size, size)); });
    strategy.update(ranking);
  }
  return static_cast<int>(generation) * population;
}

// tests/end_to_end/test_manipulation.py compares the medians with those of the cma package.
TEST(Strategy, LearnsAnEllipsoidAndFollowsRosenbrocksValley) {
  const auto ellipsoid = [](std::span<const double> x) {
    double sum = 0;
    for (const double value : x) sum = 7 * sum + value * value;
    return sum;
  };
  const auto rosenbrock = [](std::span<const double> x) {
    double sum = 0;
    for (std::size_t i = 1; i < x.size(); ++i) {
      sum += 100 * std::pow(x[i] - 1 - std::pow(x[i - 1] - 1, 2), 2) + std::pow(x[i - 1] - 2, 2);
    }
    return sum;
  };
  const auto check = [](const std::string& name, const auto& cost) {
    for (const int population : {10, 48}) {
      std::vector<int> counts(11);
      for (std::size_t seed = 0; seed < counts.size(); ++seed) {
        counts[seed] = evaluations(cost, population, seed);
      }
      std::ranges::sort(counts);
      EXPECT_LT(counts[5], 600 * population) << name;
      RecordProperty(name + '_' + std::to_string(population), counts[5]);
    }
  };
  check("ellipsoid", ellipsoid);
  check("rosenbrock", rosenbrock);
}

TEST(Budgets, ShrinkRoundsOnlyBelowThePublishedOnes) {
  EXPECT_EQ((Settings{.episodes = 20'400}.rounds()), 51);
  EXPECT_EQ((Settings{.episodes = 8000}.episodes_per_round()), 400);
  EXPECT_EQ((Settings{.episodes = 2000}.episodes_per_round()), 96);
  EXPECT_EQ((Settings{.method = Method::ppo}.rounds()), 50);
  EXPECT_EQ((Settings{.method = Method::sac}.episodes_per_round()), 100);
  EXPECT_EQ((Settings{.method = Method::shac, .episodes = 80}.episodes_per_round()), 8);
}

TEST(Limits, ShortenAGroupAndHaveTheSlopesOfThat) {
  const Problem problem{{{{"a", "b"}, 1}, {{"c"}, 2}}, 0, 1};
  std::vector<double> actions{3, 4, 1, 0.3, 0.4, -5};
  std::vector<double> slopes{1, 0, 1, 1, 0, 1};
  reverse_limits(problem, actions, slopes);
  keep_within_limits(problem, actions);
  // a / r has the slopes b^2 / r^3 and -a b / r^3.
  const std::array kept{0.6, 0.8, 1.0, 0.3, 0.4, -2.0};
  const std::array expected{16.0 / 125, -12.0 / 125, 1.0, 1.0, 0.0, 0.0};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    EXPECT_NEAR(actions[i], kept[i], 1e-15);
    EXPECT_NEAR(slopes[i], expected[i], 1e-15);
  }
}

}  // namespace
}  // namespace lissom::optimize
