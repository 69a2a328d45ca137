// The tree against the direct sum at every target, not only at those that it samples itself.

#include <gtest/gtest.h>

#include <limits>

#include "solvers/vortex/tree/clouds.hpp"

namespace lissom::vortex {
namespace {

constexpr Index count = 8000;

template <class Real>
void expect_met_in(const Cloud& cloud, std::initializer_list<double> tolerances) {
  const Outcome<Real> exact = Lone<Real>(Method::direct)(cloud);
  for (const double tolerance : tolerances) {
    SCOPED_TRACE(testing::Message() << tolerance << " in " << 8 * sizeof(Real) << " bits");
    const Outcome<Real> outcome = Lone<Real>(Method::tree, tolerance)(cloud);
    EXPECT_LE(relative_error(outcome, exact), tolerance);
    // It would be zero if the direct sum had taken over.
    EXPECT_GT(outcome.sampled_error, 0);
  }
}

void expect_met(const Cloud& cloud) {
  expect_met_in<double>(cloud, {1e-2, 1e-3, 1e-5, 1e-7});
  expect_met_in<float>(cloud, {1e-4});
}

TEST(TreeTolerance, InACube) { expect_met(cube(count)); }
TEST(TreeTolerance, InClusters) { expect_met(clustered(count)); }
TEST(TreeTolerance, OnAFilament) { expect_met(filament(count)); }

TEST(TreeTolerance, InAPlane) {
  Cloud cloud = cube(count);
  for (Segment& segment : cloud.segments) segment.start.z = segment.end.z = 0.3;
  for (Vec& target : cloud.targets) target.z = 0.3;
  expect_met(cloud);
}

/// Seven piles of segments. Half of the targets are at their ends, where a pile induces nothing.
Cloud piles() {
  Cloud cloud = cube(count);
  for (Index i = 0; i < count; ++i) {
    cloud.segments[i] = cloud.segments[i % 7];
    cloud.targets[i] = i % 2 == 0 ? cloud.segments[i].start : cloud.targets[i % 10];
  }
  return cloud;
}

TEST(TreeTolerance, WithCoincidentPoints) {
  expect_met_in<double>(piles(), {1e-2, 1e-3, 1e-5, 1e-7});
}

/// Equal segments round alike, which leaves the proxies of a pile an error of about 1e-5.
TEST(TreeTolerance, BesideCoincidentPointsInSinglePrecision) {
  Cloud cloud = piles();
  for (Vec& target : cloud.targets) target.x += cloud.core / 10;
  expect_met_in<float>(cloud, {1e-2, 1e-3, 1e-4});
  const Outcome<float> exact = Lone<float>(Method::direct)(cloud);
  EXPECT_LE(relative_error(Lone<float>(Method::tree, 1e-5)(cloud), exact), 1e-5);
}

/// A pile's velocity vanishes on its axis and is large just beside it. So the last bit of the
/// targets changes the exact result by more than the tolerance, and no interpolation can meet that.
TEST(TreeTolerance, IsLeftToTheDirectSumWhereRoundingPreventsIt) {
  const Outcome<float> exact = Lone<float>(Method::direct)(piles());
  Cloud nudged = piles();
  for (Vec& target : nudged.targets) target.x = std::nextafter(static_cast<float>(target.x), 2.0F);
  EXPECT_GT(relative_error(Lone<float>(Method::direct)(nudged), exact), 100 * 1e-5);

  const Outcome<float> outcome = Lone<float>(Method::tree, 1e-5)(piles());
  EXPECT_EQ(outcome.sampled_error, 0);
  EXPECT_TRUE(outcome.velocities == exact.velocities);
}

/// Single precision loses the more digits at these targets, the thinner the core. They are too few
/// for the sample, and the cores lie on both sides of the limit for rounding segments.
TEST(TreeTolerance, AtAFewTargetsOnThinSegments) {
  Cloud cloud = cube(count / 2);
  for (Index i = 0; i < 5; ++i) {
    cloud.targets[i] = 0.5 * (cloud.segments[i].start + cloud.segments[i].end);
  }
  for (const double core : {1e-6, 1e-4, 1e-3, 2e-3, 4e-3, 8e-3, 6e-2}) {
    cloud.core = core;
    expect_met_in<double>(cloud, {1e-2, 1e-3, 1e-5});
  }
}

TEST(TreeTolerance, WithEveryPointInOnePlace) {
  Cloud cloud = cube(count);
  std::ranges::fill(cloud.segments, cloud.segments[0]);
  std::ranges::fill(cloud.targets, cloud.targets[0]);
  expect_met(cloud);
}

TEST(TreeTolerance, WithACoreWiderThanTheCells) {
  Cloud cloud = cube(count);
  cloud.core = 0.5;
  expect_met(cloud);
}

TEST(TreeTolerance, WithSegmentsLongerThanTheCells) {
  Cloud cloud = cube(count);
  Dice dice;
  for (Segment& segment : cloud.segments) {
    segment.end = segment.start + 0.5 * std::pow(dice.uniform(), 8) * dice.in_blob();
  }
  expect_met(cloud);
}

TEST(TreeTolerance, FarFromTheOrigin) {
  Cloud cloud = cube(count);
  const Vec shift{1000, -2000, 500};
  for (Segment& s : cloud.segments) s = {s.start + shift, s.end + shift, s.circulation};
  for (Vec& target : cloud.targets) target += shift;
  expect_met(cloud);
}

/// Their fields cancel to that of a dipole.
TEST(TreeTolerance, FarFromSmallLoops) {
  Cloud cloud = cube(count);
  for (Index i = 0; i + 2 < count; i += 3) {
    const Segment first = cloud.segments[i];
    const Vec third = first.start + 0.005 * cloud.targets[i];
    cloud.segments[i + 1] = {first.end, third, first.circulation};
    cloud.segments[i + 2] = {third, first.start, first.circulation};
  }
  cloud.segments.resize(count / 3 * 3);
  for (Vec& target : cloud.targets) target = Vec{5, 0, 0} + 4.0 * target;
  expect_met_in<double>(cloud, {1e-3, 1e-7});
}

TEST(TreeTolerance, InAnyUnitOfLength) {
  for (const double unit : {1e-15, 1e15}) {
    Cloud cloud = cube(count / 2);
    for (Segment& s : cloud.segments) s = {unit * s.start, unit * s.end, s.circulation};
    for (Vec& target : cloud.targets) target = unit * target;
    cloud.core *= unit;
    expect_met_in<double>(cloud, {1e-3});
  }
}

TEST(TreeTolerance, AtTheLimitOfSinglePrecision) {
  for (const Cloud& cloud : {cube(count), clustered(count), filament(count)}) {
    expect_met_in<float>(cloud, {1e-5});
  }
}

TEST(TreeTolerance, ForAnyCounts) {
  Lone<double> tree(Method::tree);
  for (const Index segments : {0, 1, 65, 1001}) {
    for (const Index targets : {1003, 0, 1, 71}) {
      Cloud cloud = cube(segments);
      cloud.targets = clustered(targets).targets;
      const Outcome<double> exact = Lone<double>(Method::direct)(cloud);
      if (segments > 0 && targets > 0) {
        EXPECT_LE(relative_error(tree(cloud), exact), 1e-3) << segments << " on " << targets;
      } else {
        EXPECT_EQ(tree(cloud).velocities, std::vector<Vec>(targets));
      }
    }
  }
}

TEST(TreeTolerance, IsNotEasedByTheFreeStream) {
  Cloud cloud = filament(count / 2);
  const Outcome<double> exact = Lone<double>(Method::direct)(cloud);
  cloud.freestream = {1000, 0, 0};
  Outcome<double> outcome = Lone<double>(Method::tree)(cloud);
  for (Vec& velocity : outcome.velocities) velocity = velocity - cloud.freestream;
  EXPECT_LE(relative_error(outcome, exact), 1e-3);
}

TEST(TreeTolerance, TheSampleGivesTheTrueErrorWithinAFactorOfTwo) {
  for (const Cloud& cloud : {cube(count), clustered(count), filament(count)}) {
    const Outcome<double> outcome = Lone<double>(Method::tree)(cloud);
    const double error = relative_error(outcome, Lone<double>(Method::direct)(cloud));
    EXPECT_NEAR(std::log2(outcome.sampled_error / error), 0, 1);
  }
}

/// A few targets lie in the cloud and hold nearly all the error. The others are far away.
TEST(TreeTolerance, TheSampleFindsTheErrorOfAFewFastTargets) {
  for (const Index near : {3, 10, 30, 100}) {
    for (const double reach : {30.0, 3000.0}) {
      Cloud cloud = cube(count);
      Dice dice;
      cloud.targets.resize(near);
      while (std::ssize(cloud.targets) < count) cloud.targets.push_back(reach * dice.in_blob());
      const Outcome<double> outcome = Lone<double>(Method::tree)(cloud);
      const double error = relative_error(outcome, Lone<double>(Method::direct)(cloud));
      EXPECT_LE(error, 1e-3);
      EXPECT_NEAR(std::log2(outcome.sampled_error / error), 0, 1) << near << " within " << reach;
    }
  }
}

TEST(TreeTolerance, ABrokenTargetHarmsNoOther) {
  Cloud cloud = cube(count / 2);
  const Outcome<double> exact = Lone<double>(Method::direct)(cloud);
  cloud.targets.resize(count, {std::numeric_limits<double>::quiet_NaN(), 0, 0});
  cloud.targets.back().x = std::numeric_limits<double>::infinity();
  const Outcome<double> outcome = Lone<double>(Method::tree)(cloud);
  EXPECT_LE(relative_error(outcome, exact), 1e-3);
  EXPECT_FALSE(is_finite(outcome.velocities[count / 2]));
}

TEST(TreeTolerance, ABrokenSegmentIsNotHidden) {
  Cloud cloud = cube(count / 2);
  cloud.segments[5].end.y = std::numeric_limits<double>::quiet_NaN();
  const Outcome<double> outcome = Lone<double>(Method::tree)(cloud);
  EXPECT_TRUE(std::ranges::none_of(outcome.velocities, is_finite<double>));
}

}  // namespace
}  // namespace lissom::vortex
