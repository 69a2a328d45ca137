#include "optimize/lqr.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace lissom::optimize {
namespace {

Matrix identity(int n) { return Matrix::Identity(n, n); }

TEST(Lqr, SolvesTheDoubleIntegrator) {
  const auto found =
      continuous_lqr(Matrix{{0, 1}, {0, 0}}, Matrix{{0.0}, {1.0}}, identity(2), identity(1));
  ASSERT_TRUE(found);
  const Matrix exact{{std::numbers::sqrt3, 1}, {1, std::numbers::sqrt3}};
  EXPECT_LT((found.value_or(Regulator{}).cost - exact).norm(), 1e-10);
}

TEST(Lqr, AgreesWithSciPyOnAPlanarDrone) {
  Matrix a = Matrix::Zero(6, 6);
  a.topRightCorner(3, 3).setIdentity();
  a(3, 2) = -9.81;
  const Matrix b{{0, 0}, {0, 0}, {0, 0}, {0, 0}, {1, 1}, {-5, 5}};
  const auto [cost, gain] = continuous_lqr(a, b, identity(6), identity(2)).value_or(Regulator{});
  ASSERT_EQ(cost.rows(), 6);
  EXPECT_NEAR(cost.trace(), 15.8365256, 1e-6);
  const Matrix first{{0.707107, 0.707107, -5.098044, 1.111277, 1.098684, -1.232724}};
  EXPECT_LT((gain.row(0) - first).cwiseAbs().maxCoeff(), 1e-6);
}

TEST(Lqr, SatisfiesBothEquationsForAnUnstableSystem) {
  const Matrix a{{1.1, 40, 0}, {-3, 0.9, 0.3}, {0.2, 0, 1.4}};
  const Matrix b{{0, 0.5}, {1, 0}, {0.1, -1}};
  const Matrix q{{2, 0.5, 0}, {0.5, 1, 0}, {0, 0, 0.1}};
  const Matrix r{{3, 1}, {1, 2}};
  const auto [p, k] = continuous_lqr(a, b, q, r).value_or(Regulator{});
  ASSERT_EQ(p.rows(), 3);
  const Matrix closed = a - b * k;
  EXPECT_LT((closed.transpose() * p + p * closed + q + k.transpose() * r * k).norm(),
            1e-10 * p.norm());
  EXPECT_LT((r * k - b.transpose() * p).norm(), 1e-10 * p.norm());

  const auto [cost, gain] = discrete_lqr(a, b, q, r).value_or(Regulator{});
  ASSERT_EQ(cost.rows(), 3);
  const Matrix step = a - b * gain;
  EXPECT_LT((step.transpose() * cost * step + q + gain.transpose() * r * gain - cost).norm(),
            1e-8 * cost.norm());
}

TEST(Lqr, GivesTheGoldenRatioForADiscreteIntegrator) {
  const auto [cost, gain] =
      discrete_lqr(identity(1), identity(1), identity(1), identity(1)).value_or(Regulator{});
  ASSERT_EQ(cost.rows(), 1);
  EXPECT_NEAR(cost(0), std::numbers::phi, 1e-14);
  EXPECT_NEAR(gain(0), 1 / std::numbers::phi, 1e-14);
}

TEST(Lqr, FindsNothingWhereNoInputReachesAModeThatDoesNotDecay) {
  const Matrix b{{1.0}, {0.0}};
  for (const double growth : {0.0, 0.1, std::nan("")}) {
    const Matrix a{{-0.5, 0}, {0, growth}};
    EXPECT_FALSE(continuous_lqr(a, b, identity(2), identity(1))) << growth;
    EXPECT_FALSE(discrete_lqr(identity(2) + a, b, identity(2), identity(1))) << growth;
  }
}

}  // namespace
}  // namespace lissom::optimize
