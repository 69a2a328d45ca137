#include "solvers/pbf/kernel.hpp"

#include <cmath>
#include <numbers>

namespace lissom::pbf {

using std::numbers::pi;

double poly6_peak(int dimensions, double radius) {
  return dimensions == 2 ? 4 / (pi * radius * radius) : 315 / (64 * pi * radius * radius * radius);
}

double spiky_slope(int dimensions, double radius) {
  const double cube = radius * radius * radius;
  return dimensions == 2 ? 30 / (pi * cube) : 45 / (pi * cube * radius);
}

LatticeSums lattice_sums(int dimensions, double spacing, double radius) {
  const Kernel<double> kernel(radius);
  const int reach = static_cast<int>(std::ceil(radius / spacing));
  const int depth = dimensions == 3 ? reach : 0;
  LatticeSums sums{.weight = 1};
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (x == 0 && y == 0 && z == 0) continue;
        const Pair pair = kernel.pair<double>({}, spacing * vec_cast<double>(Vec3<int>{x, y, z}));
        sums.weight += pair.weight;
        sums.slope2 += pair.slope * pair.slope;
        sums.gradient += pair.push * pair.offset.x * pair.offset.x;
      }
    }
  }
  return sums;
}

}  // namespace lissom::pbf
