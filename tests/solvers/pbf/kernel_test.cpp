#include "solvers/pbf/kernel.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace lissom::pbf {
namespace {

using std::numbers::pi;

TEST(FluidKernel, EachIntegratesToOne) {
  constexpr double h = 0.37;
  constexpr int intervals = 4000;
  const Kernel<double> kernel(h);
  for (const int dimensions : {2, 3}) {
    double poly6 = 0;
    double spiky = 0;
    for (int k = 0; k < intervals; ++k) {
      const double r = (k + 0.5) * h / intervals;
      const double shell = (dimensions == 2 ? 2 * pi * r : 4 * pi * r * r) * h / intervals;
      const Pair pair = kernel.pair<double>({r, 0, 0}, {});
      poly6 += poly6_peak(dimensions, h) * pair.weight * shell;
      // By parts, the integral of W is that of -(r / D) dW/dr.
      spiky += spiky_slope(dimensions, h) * pair.slope * r / dimensions * shell;
    }
    EXPECT_NEAR(poly6, 1, 1e-6) << dimensions;
    EXPECT_NEAR(spiky, 1, 1e-6) << dimensions;
  }
}

TEST(FluidKernel, TheLatticeGivesTheBlobScenesConstants) {
  constexpr double d = 0.1;
  constexpr double h = 0.25;
  const LatticeSums sums = lattice_sums(2, d, h);
  const double volume = 1 / (poly6_peak(2, h) * sums.weight);
  const double gradient = volume * spiky_slope(2, h);
  EXPECT_NEAR(d * d / volume, 0.9940, 5e-5);
  EXPECT_NEAR(gradient * gradient * sums.slope2 * d * d, 0.2526, 5e-5);
}

}  // namespace
}  // namespace lissom::pbf
