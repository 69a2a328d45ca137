#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/b_spline.hpp"
#include "geometry/centerline.hpp"
#include "geometry/random_curve.hpp"

namespace lissom::geometry {
namespace {

TEST(BSpline, WithFewPointsIsABezierCurve) {
  const std::vector<double> line = sample_b_spline(std::vector{1.0, 3.0}, 1, false);
  const std::vector<double> parabola = sample_b_spline(std::vector{1.0, 3.0, -2.0}, 1, false);
  const std::vector<double> cubic = sample_b_spline(std::vector{1.0, 3.0, -2.0, 5.0}, 1, false);
  ASSERT_EQ(cubic.size(), 65U);
  for (int i = 0; i <= 64; ++i) {
    const double t = i / 64.0, u = 1 - t;
    EXPECT_NEAR(line[i], u + 3 * t, 1e-14);
    EXPECT_NEAR(parabola[i], u * u + 6 * u * t - 2 * t * t, 1e-14);
    EXPECT_NEAR(cubic[i], u * u * u + 9 * u * u * t - 6 * u * t * t + 5 * t * t * t, 1e-14);
  }
}

TEST(BSpline, ReproducesACubicFromItsBlossom) {
  // The control points of t and of t^3 are the means and the products of three knots in a row.
  const std::vector<double> knots{0, 0, 0, 1, 2, 3, 4, 5, 5, 5};
  std::vector<double> controls;
  for (int i = 0; i < 8; ++i) {
    const double a = knots[i], b = knots[i + 1], c = knots[i + 2];
    controls.insert(controls.end(), {(a + b + c) / 3, a * b * c});
  }
  const std::vector<double> samples = sample_b_spline(controls, 2, false);
  ASSERT_EQ(samples.size(), 2U * 81);
  for (int i = 0; i <= 80; ++i) {
    EXPECT_NEAR(samples[2 * i], i / 16.0, 1e-13);
    EXPECT_NEAR(samples[2 * i + 1], std::pow(i / 16.0, 3), 1e-12);
  }
}

TEST(BSpline, IsPeriodicWhenClosed) {
  const std::vector<double> p{1, 4, -2, 7, 3};
  const std::vector<double> samples = sample_b_spline(p, 1, true);
  for (int i = 0; i <= 5; ++i) {
    EXPECT_NEAR(samples.at(16 * i), (p[(i + 4) % 5] + 4 * p[i % 5] + p[(i + 1) % 5]) / 6, 1e-14);
  }
}

TEST(RandomCurve, HasItsLengthRootAndDirection) {
  const RandomCurve curve{{1, 2, 3}, {0.6, 0, 0.8}, 0.3, 3, 0.7};
  for (std::uint64_t k = 0; k < 20; ++k) {
    const Centerline line(curve.points({.element = k}), false, 3);
    EXPECT_NEAR(line.length(), 0.3, 1e-5);
    EXPECT_EQ(line.at(0), curve.root);
    EXPECT_GT(dot(line.at(1e-4) - curve.root, curve.direction), 0.999 * 0.3e-4);
  }
}

TEST(RandomCurve, SwaysByTheGivenAngle) {
  // With many waves, the tangent's mean along a curve is the middle of its lean.
  const RandomCurve curve{{}, {0, 0, 1}, 1, 20, 0.05};
  double variance = 0;
  for (std::uint64_t k = 0; k < 400; ++k) {
    const Vec3<double> mean = curve.points({.element = k}).back();
    variance += (1 - dot(mean, mean)) / 400;
  }
  // 6,400 amplitudes leave 1% of noise, and the slowest sine falls short by 1%.
  EXPECT_NEAR(std::sqrt(variance), 0.05, 0.002);
}

}  // namespace
}  // namespace lissom::geometry
