#include "math/pack.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "math/scalar.hpp"

namespace lissom {
namespace {

template <class Real>
class PackTest : public testing::Test {};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(PackTest, Precisions);

template <class T>
T every_operation(const T& a, const T& b, const T& c) {
  return fma(a, b, c) / sqrt(a + b) - fms(b, c, a) * c;
}

TYPED_TEST(PackTest, EachLaneRoundsAsAScalarEvenBesideNan) {
  using Real = TypeParam;
  using P = Pack<Real>;
  std::mt19937 random(1);
  std::uniform_real_distribution<Real> uniform(0.5, 100);
  for (int trial = 0; trial < 1000; ++trial) {
    std::array<typename P::Lanes, 3> in{};
    for (auto& lanes : in) {
      for (Real& lane : lanes) lane = uniform(random);
    }
    const int spoilt = trial % P::width;
    in[0][spoilt] = std::numeric_limits<Real>::quiet_NaN();

    const auto out = every_operation(P(in[0]), P(in[1]), P(in[2])).lanes();
    for (int i = 0; i < P::width; ++i) {
      if (i == spoilt) continue;
      ASSERT_EQ(out[i], every_operation(in[0][i], in[1][i], in[2][i]));
    }
  }
}

TYPED_TEST(PackTest, OnlyFmaKeepsWhatTheProductRoundsAway) {
  using Real = TypeParam;
  using P = Pack<Real>;
  // (1 + e)(1 - e) = 1 - e^2, which rounds to 1.
  const Real e = std::numeric_limits<Real>::epsilon();
  EXPECT_EQ(fma(1 + e, 1 - e, Real(-1)), -e * e);
  EXPECT_EQ(fma(P(1 + e), P(1 - e), P(Real(-1))).lanes()[0], -e * e);
  EXPECT_EQ(fms(P(1 + e), P(1 - e), P(Real(1))).lanes()[0], -e * e);
  EXPECT_EQ((P(1 + e) * P(1 - e) - P(Real(1))).lanes()[0], 0);
}

}  // namespace
}  // namespace lissom
