#include "math/angle.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "math/pack_select.hpp"

namespace lissom {
namespace {

constexpr double pi = std::numbers::pi;

template <class Real>
void expect_angles() {
  for (int k = -3000; k <= 3000; ++k) {
    const double exact = std::pow(k / 3001.0, 3) * pi;
    const auto x = static_cast<Real>(1.7 * std::cos(exact));
    const auto y = static_cast<Real>(1.7 * std::sin(exact));
    const Real found = angle_of(y, x, Real(0));
    ASSERT_NEAR(found, std::atan2(double{y}, double{x}),
                4 * std::numeric_limits<Real>::epsilon() * std::abs(exact));
    ASSERT_NEAR(angle_of(y, x, found + Real(-15.5)), exact - 4 * pi, 1e-5);

    // Its neighbours take the long way, or are no numbers.
    Pack<Real> ys(Real(1));
    Pack<Real> xs(Real(-1));
    Lanes<Pack<Real>>::set(ys, 0, std::numeric_limits<Real>::quiet_NaN());
    Lanes<Pack<Real>>::set(ys, 1, y);
    Lanes<Pack<Real>>::set(xs, 1, x);
    ASSERT_EQ(angle_of(ys, xs, Pack<Real>()).lanes()[1], found);
  }
}

TEST(Angle, AgreesWithTheLibraryInAnyLane) {
  expect_angles<float>();
  expect_angles<double>();
}

}  // namespace
}  // namespace lissom
