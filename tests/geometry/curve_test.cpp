#include "geometry/curve.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace lissom::geometry {
namespace {

using Vec = Vec3<double>;

TEST(Curve, IsFollowedByDistancePastRepeatedPoints) {
  const Curve curve({{0, 0, 0}, {0, 0, 0}, {3, 0, 0}, {3, 0, 0}, {3, 4, 0}, {3, 4, 0}}, false);
  EXPECT_EQ(curve.length(), 7);
  EXPECT_EQ(curve.at(1.5), (Vec{1.5, 0, 0}));
  EXPECT_EQ(curve.at(3), (Vec{3, 0, 0}));
  EXPECT_EQ(curve.at(4), (Vec{3, 1, 0}));
  EXPECT_EQ(curve.at(-1), (Vec{0, 0, 0}));
  EXPECT_EQ(curve.at(9), (Vec{3, 4, 0}));
}

TEST(Curve, GoesRoundAgainIfClosed) {
  const Curve curve({{0, 0, 0}, {3, 0, 0}, {3, 4, 0}}, true, {.amplitude = {0, 0, 1}, .waves = 3});
  EXPECT_EQ(curve.length(), 12);
  EXPECT_EQ(curve.at(12), curve.at(0));
  EXPECT_EQ(curve.at(-2.5), curve.at(9.5));
  EXPECT_LT(norm(curve.at(10) - Vec{1.2, 1.6, -1}), 1e-14);
}

TEST(Curve, IsBentByACosine) {
  const Curve curve({{0, 0, 0}, {8, 0, 0}}, false,
                    {.amplitude = {0, 0.5, 2}, .waves = 2, .phase = -std::numbers::pi / 2});
  EXPECT_LT(norm(curve.at(0) - Vec{0, 0, 0}), 1e-14);
  EXPECT_LT(norm(curve.at(1) - Vec{1, 0.5, 2}), 1e-14);
  EXPECT_LT(norm(curve.at(7) - Vec{7, -0.5, -2}), 1e-14);
}

}  // namespace
}  // namespace lissom::geometry
