// Motion against theory and independent calculations: the table in docs/vortex.md.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solvers/vortex/diagnostics.hpp"
#include "solvers/vortex/scenes.hpp"

namespace lissom::vortex {
namespace {

using std::numbers::pi;

Scene leapfrog(Index segments) {
  Scene scene = scene_of(flat_ring(1, segments), 0.1);
  append(scene.segments, flat_ring(0.6, segments));
  return scene;
}

/// The share of a step after which a quantity passed zero. The quantities here are odd about their
/// zeros, so a straight line is right to third order.
double zero_between(double before, double after) { return before / (before - after); }

/// The largest relative change of the impulse up to t = 12.
double impulse_excursion(Index segments) {
  const Alone<double> rings(leapfrog(segments));
  const Vec start = impulse(rings->segments());
  double largest = 0;
  for (int step = 0; step < 600; ++step) {
    rings->step(0.02);
    largest = std::max(largest, norm(impulse(rings->segments()) - start));
  }
  return largest / norm(start);
}

TEST(VortexMotion, LeapfrogPeriodAndTravel) {
  // The radii are back when the rings are level for the second time.
  constexpr double dt = 0.02;
  const Alone<double> rings(leapfrog(256));
  const auto lead = [](const std::vector<Vec>& x) { return x[256].z - x[0].z; };
  std::vector<Vec> before;
  std::vector<Vec> after = rings->vertices();
  int steps = 0;
  do {
    ASSERT_LT(++steps, 300);
    before = after;
    rings->step(dt);
    after = rings->vertices();
  } while (!(lead(before) < 0 && lead(after) >= 0));

  const double share = zero_between(lead(before), lead(after));
  const double period = (steps - 1 + share) * dt;
  const double travel = std::lerp(before[0].z, after[0].z, share);
  EXPECT_NEAR(period / 4.290314, 1, 1e-5);
  EXPECT_NEAR(travel / 2.173856, 1, 1e-5);
  // Smooth rings.
  EXPECT_NEAR(period / 4.289922, 1, 2e-3);
  EXPECT_NEAR(travel / 2.176591, 1, 2e-3);
}

TEST(VortexMotion, LeapfrogKeepsItsImpulse) {
  EXPECT_NEAR(impulse(Alone<double>(leapfrog(256))->segments()).z / 4.272137, 1, 1e-6);
  const double excursion = impulse_excursion(256);
  EXPECT_LT(excursion, 1e-4);
  EXPECT_NEAR(excursion, 4.3e-5, 0.05e-5);
  EXPECT_NEAR(std::log2(impulse_excursion(128) / excursion), 2.0, 0.1);
}

TEST(VortexMotion, RingWaveFrequency) {
  constexpr double dt = 0.01;
  const auto third_harmonic = [](const Vec& x) { return std::cos(3 * std::atan2(x.y, x.x)); };
  Scene scene = scene_of(flat_ring(1, 512), 0.05);
  for (Segment& segment : scene.segments) {
    for (Vec* x : {&segment.start, &segment.end}) *x = (1 + 0.001 * third_harmonic(*x)) * *x;
  }
  const Alone<double> wavy(scene);
  const auto amplitude = [&] {
    double sum = 0;
    for (const Vec& x : wavy->vertices()) sum += (std::hypot(x.x, x.y) - 1) * third_harmonic(x);
    return sum;
  };

  std::vector<double> zeros;
  for (int step = 0; zeros.size() < 2; ++step) {
    ASSERT_LT(step, 600);
    const double before = amplitude();
    wavy->step(dt);
    const double after = amplitude();
    if (before * after < 0) zeros.push_back((step + zero_between(before, after)) * dt);
  }
  const double frequency = pi / (zeros[1] - zeros[0]);
  EXPECT_NEAR(frequency / 1.0751, 1, 1e-3);
  EXPECT_NEAR(frequency / 1.079, 1, 1e-2) << "a smooth ring";
}

TEST(VortexMotion, StepsConvergeAtFourthOrder) {
  const auto position_after = [](int steps) {
    const Alone<double> rings(leapfrog(32));
    for (int step = 0; step < steps; ++step) rings->step(1.0 / steps);
    return rings->vertices().back();
  };
  const double coarse = norm(position_after(40) - position_after(80));
  const double fine = norm(position_after(80) - position_after(160));
  EXPECT_NEAR(std::log2(coarse / fine), 4.0, 0.1);
}

}  // namespace
}  // namespace lissom::vortex
