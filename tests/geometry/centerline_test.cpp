#include "geometry/centerline.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "geometry/profile.hpp"

namespace lissom::geometry {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;
using Point = Vec3<double>;
using Numbers = std::vector<double>;

/// Unevenly spaced points on the unit circle.
Centerline round(int pieces, double angle, bool closed) {
  std::vector<Point> points;
  for (int k = 0; k < pieces + (closed ? 0 : 1); ++k) {
    const double at = angle * (k + (k % 2 == 0 ? 0 : 0.3)) / pieces;
    points.push_back({std::cos(at), std::sin(at), 0});
  }
  return {points, closed, pi};
}

double worst_radius(const Centerline& line) {
  double worst = 0;
  for (int k = 0; k <= 1000; ++k) worst = std::max(worst, std::abs(norm(line.at(k / 1000.0)) - 1));
  return worst;
}

TEST(Centerline, SplineApproachesACircleAtFourthOrder) {
  const Centerline fine = round(32, 2 * pi, true);
  EXPECT_NEAR(std::log2(worst_radius(round(16, 2 * pi, true)) / worst_radius(fine)), 4, 0.2);
  // A spline's error is at most 5 h^4 / 384. The polygon is 1.3e-2 short.
  EXPECT_NEAR(fine.length(), 2 * pi, 2 * pi * 5 * std::pow(1.3 * 2 * pi / 32, 4) / 384);
  EXPECT_NEAR(std::log2(worst_radius(round(16, 2, false)) / worst_radius(round(32, 2, false))), 4,
              0.2);
}

TEST(Centerline, SharesAreArcLength) {
  // The parabola y = x^2, since its chords are equal.
  const Centerline line({{-1, 1, 0}, {0, 0, 0}, {1, 1, 0}}, false, pi);
  const auto arc = [](double x) { return x * std::hypot(1, 2 * x) / 2 + std::asinh(2 * x) / 4; };
  // Gauss's rule on pieces that turn by 63 degrees.
  EXPECT_NEAR(line.length(), 2 * arc(1), 1e-5);
  for (const double x : {-0.9, -0.2, 0.4, 1.0}) {
    EXPECT_LT(norm(line.at((1 + arc(x) / arc(1)) / 2) - Point{x, x * x, 0}), 1e-5);
  }
}

TEST(Centerline, KeepsItsPointsAndCorners) {
  const std::vector<Point> points{{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {0, -2, 0}};
  const Centerline line(points, false, 0.5);
  EXPECT_NEAR(line.length(), 10, 1e-14);
  EXPECT_THAT(line.corners(), Pointwise(DoubleNear(1e-15), {0.5, 0.3}));
  EXPECT_LT(norm(line.at(0.4) - Point{3, 1, 0}), 1e-14);
  const Centerline smooth(points, false, pi);
  for (std::size_t k = 0; k < points.size(); ++k)
    EXPECT_EQ(smooth.at(smooth.shares()[k]), points[k]);
}

TEST(EvenShares, CutsAtTheBreaksThatFit) {
  const auto near = [](const Numbers& expected) { return Pointwise(DoubleNear(1e-15), expected); };
  EXPECT_THAT(even_shares(4, {}), near({0, 0.25, 0.5, 0.75, 1}));
  EXPECT_THAT(even_shares(5, Numbers{0.34}), near({0, 0.17, 0.34, 0.56, 0.78, 1}));
  EXPECT_THAT(even_shares(4, Numbers{0.6, 0.5, 0.95, 0, 1}), near({0, 0.3, 0.6, 0.8, 1}));
  EXPECT_THAT(even_shares(2, Numbers{0.7, 0.3}), near({0, 0.7, 1}));
}

TEST(Profile, IsLinearBetweenKnotsAndConstantBeyond) {
  const Profile profile{{{0.25, 1}, {0.5, 3}, {0.5, 7}, {0.75, 8}}};
  EXPECT_EQ(profile.at(0), 1);
  EXPECT_EQ(profile.at(0.375), 2);
  EXPECT_EQ(profile.at(0.625), 7.5);
  EXPECT_EQ(profile.at(1), 8);
}

}  // namespace
}  // namespace lissom::geometry
