#include <gtest/gtest.h>

#include <cmath>

#include "solvers/strand/strands.hpp"

namespace lissom::strand {
namespace {

using std::numbers::pi;
using Distance = geometry::Distance<double>;

Obstacle table(double friction, double height = 0) {
  return {[height](const Vector& p) { return Distance{p.z - height, up}; }, {}, friction, friction};
}

Obstacle ball(const Vector& center, double radius, double friction) {
  const auto distance = [=](const Vector& p) {
    return Distance{norm(p - center) - radius, (p - center) / norm(p - center)};
  };
  return {distance, {}, friction, friction, radius};
}

/// The strand's friction is the obstacle's.
Trial on(const Obstacle& obstacle, Design design, const Vector& gravity = down) {
  const World world{gravity, {}, {obstacle}};
  if (design.probes.empty()) design.probes = even_probes(design.drawn, world);
  for (Material& material : design.materials) {
    material.friction = obstacle.friction;
    material.kinetic_friction = obstacle.kinetic_friction;
  }
  return {design, world};
}

/// A quarter turn over a ball of radius 1 / pi from its top, and the rest hanging.
Design draped(double weight) {
  Design design = uniform(weight);
  for (int e = 0; e < 4; ++e) design.drawn.curvatures[3 * e + 1] = pi;
  return design;
}
Obstacle head(double friction) { return ball({0, 0, -1 / pi}, 1 / pi, friction); }

/// Gravity on a plane that is tilted about the strand.
Vector tilted(double slope) { return Vector{0, slope, -1} / std::hypot(1, slope); }

double rms(const std::vector<double>& natural) { return std::sqrt(inner(natural, natural) / 8); }

TEST(StrandSupports, TakeOverTheWeightAndSteadyTheStrand) {
  struct Row {
    Design design;
    Obstacle obstacle;
    double rms_without, rms_with, rms_digit, least_without, least_with;
  };
  for (Row row : {Row{uniform(100), table(0.3), 22.3, 0.019, 1e-3, -7.68, 1.00},
                  Row{draped(100), head(0.3), 6.56, 0.96, 1e-2, -0.34, 0.60}}) {
    Trial free(row.design, earth());
    free.balance();
    EXPECT_NEAR(rms(free.model.natural) / row.rms_without, 1, 3e-3);
    EXPECT_NEAR(1 - free.needed(), row.least_without, 5e-3);
    for (int e = 0; e < 8; ++e) row.design.probes.push_back((e + 0.5) / 8);
    Trial held = on(row.obstacle, row.design);
    held.balance({1e-3, std::vector<double>(24), 1});
    EXPECT_NEAR(rms(held.model.natural), row.rms_with, row.rms_digit / 2);
    if (row.least_with == 1) {
      // Only twist is left to a strand that sticks to a table. But midpoints alone hold the tip
      // through a zigzag that shrinks by 3 + sqrt(8) in each element, which no spring can use.
      row.design.probes.clear();
      held = on(row.obstacle, row.design);
      held.balance({1e-3, std::vector<double>(24), 1});
    }
    EXPECT_NEAR(1 - held.needed(), row.least_with, 5e-3);
  }
}

TEST(StrandSupports, ABalancedStrandStaysOnABodyThatItMissesOrDipsInto) {
  for (const double miss : {0.0, 5e-4, -5e-4}) {
    for (const std::vector<double>& preferred : {std::vector<double>{}, std::vector<double>(24)}) {
      Trial trial = on(ball({0, 0, -1 / pi}, 1 / pi - miss, 0.3), draped(100), tilted(0.1));
      const Vector drawn = trial.tip();
      trial.balance({1e-3, preferred});
      ASSERT_LT(trial.needed(), 1);
      ASSERT_TRUE(trial.run(0.05, 200));
      EXPECT_LT(norm(trial.tip() - drawn), 1e-9) << miss;
      ASSERT_TRUE(trial.settle());
      EXPECT_LT(norm(trial.tip() - drawn), 1e-9) << miss;
    }
  }
}

TEST(StrandFriction, HoldsOnAnInclineUpToItsAngleAndThenSlidesAtCoulombsRate) {
  for (const double slope : {0.49, 0.51, 0.8}) {
    Obstacle plane = table(0.5);
    plane.kinetic_friction = 0.4;
    // So soft that its far half does not feel the root.
    Trial trial = on(plane, uniform(1e6, ahead, {}, 16), tilted(slope));
    ASSERT_TRUE(trial.run(0.002, 75));
    const double before = trial.state.velocities.back().y;
    ASSERT_TRUE(trial.run(0.002, 25));
    const double rate = (trial.state.velocities.back().y - before) / 0.05;
    if (slope < 0.5) {
      ASSERT_TRUE(trial.run(0.05, 200));
      EXPECT_LT(norm(trial.tip() - ahead), 1e-5);
    } else {
      EXPECT_NEAR(rate / ((slope - 0.4) / std::hypot(1, slope)), 1, 0.02) << slope;
    }
  }
}

TEST(StrandFriction, ABalancedStrandSlidesWhenItsTableTiltsTooFar) {
  // The table and the root turn together, by 0.01 rad in each unit of time.
  const Track tilting = [](double t) {
    return geometry::Pose<double>{{}, geometry::rotation_by(0.01 * t * ahead), {}, {}};
  };
  Obstacle plane = table(0.3);
  plane.track = tilting;
  Trial trial = on(plane, uniform(1e4));
  trial.model.root = tilting;
  trial.balance();
  while (norm(trial.tip() - ahead) < 1e-4 && trial.time < 50) ASSERT_TRUE(trial.run(0.05));
  EXPECT_NEAR(std::tan(0.01 * trial.time), 0.3, 0.006);
}

TEST(StrandFriction, AtRestItBearsItsShareOfTheLoad) {
  // A cantilever under the weight down the slope less the friction: q L^4 / (8 EI). It is stiff
  // sideways only, so that the plane carries it.
  Design design = uniform(1e4, ahead, {}, 16);
  for (Material& material : design.materials) material.stiffness.z = 10;
  Trial trial = on(table(0.3), design, tilted(0.5));
  ASSERT_TRUE(trial.settle());
  EXPECT_NEAR(trial.tip().y / (0.2 / std::hypot(1, 0.5) / 80), 1, 0.01);
}

TEST(StrandContact, AHeavyBeamLiesDownOnAFloorBelowItsClamp) {
  // A clamp at the height h lifts the length l = (72 EI h / w)^(1/4), and carries 2/3 of it.
  const double lifted = std::pow(72 * 0.002 / 10, 0.25);
  Trial trial = on(table(0, -0.002), uniform(10, ahead, {}, 32));
  ASSERT_TRUE(trial.settle());
  EXPECT_NEAR(trial.measures().root_force.z, 2 * lifted / 3, 2e-3);
  EXPECT_LT(trial.measures().penetration, 1e-6);
}

TEST(StrandContact, FallsOntoABallWithoutGainingEnergyOrPassingThrough) {
  for (const double friction : {0.0, 0.3, 1.5}) {
    for (const double dt : {0.01, 0.3}) {
      Trial trial = on(ball({0.4, 0.01, -0.3}, 0.1, friction), uniform(1000));
      const double start = trial.energy();
      bool has_touched = false;
      while (trial.time < 4) {
        ASSERT_TRUE(trial.run(dt)) << friction << " " << dt;
        ASSERT_LE(trial.energy(), start);
        ASSERT_LT(trial.measures().penetration, 2e-3);
        for (const Grip& grip : trial.state.grips) has_touched |= norm(grip.force) > 0;
      }
      EXPECT_TRUE(has_touched);
    }
  }
}

TEST(StrandContact, AtRestItSlipsOffASmoothBallAndStaysOnARoughOne) {
  for (const double friction : {0.0, 0.5}) {
    Trial trial = on(ball({0.3, 0, -0.25}, 0.2, friction), uniform(1000));
    ASSERT_TRUE(trial.settle()) << friction;
    EXPECT_EQ(trial.tip().x > 0.45, friction > 0);
    EXPECT_LT(trial.measures().penetration, 1e-5);
  }
}

}  // namespace
}  // namespace lissom::strand
