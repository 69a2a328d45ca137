#include "math/logarithm.hpp"

#include <gtest/gtest.h>

#include "math/pack.hpp"

namespace lissom {
namespace {

template <class Real>
class Logarithm : public testing::Test {};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Logarithm, Precisions);

TYPED_TEST(Logarithm, IsWithinThreeUnitsAndTheSameInALaneBesideNan) {
  using Real = TypeParam;
  using Limits = std::numeric_limits<Real>;
  for (int k = -20000; k <= 20000; ++k) {
    const double power = k / 20000.0;
    const auto x = static_cast<Real>(std::exp(87 * std::pow(power, 5)));
    const long double exact = std::log(static_cast<long double>(x));
    ASSERT_LE(std::abs(logarithm(x) - exact), 3 * Limits::epsilon() * std::abs(exact)) << x;
    auto lanes = Pack<Real>(Limits::quiet_NaN()).lanes();
    lanes[1] = x;
    ASSERT_EQ(logarithm(Pack<Real>(lanes)).lanes()[1], logarithm(x));
  }
}

TYPED_TEST(Logarithm, IsNanOutsideItsDomain) {
  using Limits = std::numeric_limits<TypeParam>;
  for (const TypeParam x : {TypeParam(0), TypeParam(-2), Limits::infinity(), Limits::quiet_NaN()}) {
    EXPECT_TRUE(std::isnan(logarithm(x)));
    EXPECT_TRUE(std::isnan(logarithm(Pack<TypeParam>(x)).lanes()[0]));
  }
}

}  // namespace
}  // namespace lissom
