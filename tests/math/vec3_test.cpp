#include "math/vec3.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace lissom {
namespace {

using Vec = Vec3<double>;

TEST(Vec3, FollowsVectorAlgebra) {
  const Vec a{1, 2, 3};
  const Vec b{-4, 5, 7};
  EXPECT_EQ(a + b, (Vec{-3, 7, 10}));
  EXPECT_EQ(2 * a - b / 2, (Vec{4, 1.5, 2.5}));
  EXPECT_EQ(fma(3.0, a, b), (Vec{-1, 11, 16}));
  EXPECT_EQ(dot(a, b), 27);
  EXPECT_EQ(dot_plus(a, b, 0.5), 27.5);
  EXPECT_EQ(cross(a, b), (Vec{-1, -19, 13}));
  EXPECT_EQ(norm(Vec{2, 3, 6}), 7);
}

TEST(Vec3, IsFiniteOnlyIfEveryComponentIs) {
  EXPECT_TRUE(is_finite(Vec{1e308, -1e308, 0}));
  for (const double bad : {std::nan(""), -std::numeric_limits<double>::infinity()}) {
    EXPECT_FALSE(is_finite(Vec{bad, 0, 0}));
    EXPECT_FALSE(is_finite(Vec{0, bad, 0}));
    EXPECT_FALSE(is_finite(Vec{0, 0, bad}));
  }
}

}  // namespace
}  // namespace lissom
