#include "solvers/pbf/kernel.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numbers>

namespace lissom::pbf {
namespace {

using std::numbers::pi;

TEST(FluidKernel, EachIntegratesToOne) {
  constexpr double h = 0.37;
  constexpr int intervals = 4000;
  for (const int dimensions : {2, 3}) {
    for (const bool cubic : {true, false}) {
      const Kernel<double> kernel(h, cubic ? KernelKind::cubic : KernelKind::poly6_spiky);
      double density = 0;
      double by_parts = 0;
      for (int k = 0; k < intervals; ++k) {
        const double r = (k + 0.5) * h / intervals;
        const double shell = (dimensions == 2 ? 2 * pi * r : 4 * pi * r * r) * h / intervals;
        const Pair pair = kernel.pair<double>({r, 0, 0}, {});
        density += pair.density * shell;
        by_parts += 3 / h * pair.slope * r / dimensions * shell;  // -(r / D) dW/dr
      }
      EXPECT_NEAR(density * (cubic ? cubic_scale : poly6_scale)(dimensions, h), 1, 1e-6);
      EXPECT_NEAR(by_parts * (cubic ? cubic_scale : spiky_scale)(dimensions, h), 1, 1e-6);
    }
  }
}

TEST(FluidKernel, TheLatticeGivesTheBlobScenesConstants) {
  constexpr double d = 0.1;
  constexpr double h = 0.25;
  const LatticeSums sums = lattice_sums(2, d, h, KernelKind::poly6_spiky);
  EXPECT_NEAR(d * d / sums.volume, 0.9940, 5e-5);
  EXPECT_NEAR(sums.steepness * sums.steepness * sums.slope2 * d * d, 0.2526, 5e-5);
}

TEST(FluidKernel, TheLargestEigenvaluesAreThoseOfAnIndependentPrototype) {
  const std::array<std::array<double, 3>, 3> rows{
      {{2, 2.26, 2.81}, {2.5, 2.36, 3.75}, {3, 2.97, 5.99}}};
  // They have three digits, and a search over finitely many waves falls a little short.
  for (const auto& [spacings, in_2d, in_3d] : rows) {
    EXPECT_NEAR(largest_eigenvalue(2, spacings, KernelKind::poly6_spiky), in_2d, 0.005 * in_2d);
    EXPECT_NEAR(largest_eigenvalue(3, spacings, KernelKind::poly6_spiky), in_3d, 0.005 * in_3d);
  }
}

}  // namespace
}  // namespace lissom::pbf
