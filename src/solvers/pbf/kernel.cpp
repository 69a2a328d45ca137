#include "solvers/pbf/kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace lissom::pbf {
namespace {

using std::numbers::pi;

/// What a particle of a lattice sees of the others within its radius.
std::vector<Pair<double>> lattice_pairs(int dimensions, double spacing, double radius,
                                        KernelKind kind) {
  const Kernel<double> kernel(radius, kind);
  const int reach = static_cast<int>(radius / spacing);
  const int depth = dimensions == 3 ? reach : 0;
  std::vector<Pair<double>> pairs;
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const Pair pair = kernel.pair<double>({}, spacing * vec_cast<double>(Vec3<int>{x, y, z}));
        if (pair.slope > 0 && (x != 0 || y != 0 || z != 0)) pairs.push_back(pair);
      }
    }
  }
  return pairs;
}

}  // namespace

double cubic_scale(int dimensions, double radius) {
  return dimensions == 2 ? 80 / (7 * pi * radius * radius) : 16 / (pi * radius * radius * radius);
}

double poly6_scale(int dimensions, double radius) {
  return dimensions == 2 ? 4 / (pi * radius * radius) : 315 / (64 * pi * radius * radius * radius);
}

double spiky_scale(int dimensions, double radius) {
  return dimensions == 2 ? 10 / (pi * radius * radius) : 15 / (pi * radius * radius * radius);
}

LatticeSums lattice_sums(int dimensions, double spacing, double radius, KernelKind kind) {
  const bool cubic = kind == KernelKind::cubic;
  const double own = cubic ? 0.5 : 1;
  LatticeSums sums{.own = own, .poly6 = 1, .density = own};
  for (const Pair<double>& pair : lattice_pairs(dimensions, spacing, radius, kind)) {
    sums.poly6 += pair.poly6;
    sums.density += pair.density;
    sums.slope2 += pair.slope * pair.slope;
    sums.gradient += pair.push() * pair.offset.x * pair.offset.x;
  }
  const double scale = (cubic ? cubic_scale : poly6_scale)(dimensions, radius);
  const double slope_scale =
      kind == KernelKind::poly6_spiky ? spiky_scale(dimensions, radius) : scale;
  sums.volume = 1 / (scale * sums.density);
  sums.steepness = sums.volume * 3 * slope_scale / radius;
  return sums;
}

double largest_eigenvalue(int dimensions, double spacings, KernelKind kind) {
  const std::vector<Pair<double>> pairs = lattice_pairs(dimensions, 1, spacings, kind);
  const LatticeSums sums = lattice_sums(dimensions, 1, spacings, kind);
  // The worst wave runs along an axis or a diagonal.
  constexpr int waves = 64;
  double largest = 0;
  for (int axes = 1; axes <= dimensions; ++axes) {
    const Vec3<double> direction{1, axes > 1 ? 1.0 : 0.0, axes > 2 ? 1.0 : 0.0};
    for (int wave = 1; wave < waves; ++wave) {
      Vec3<double> moved;
      Vec3<double> felt;
      for (const Pair<double>& pair : pairs) {
        const double phase = std::sin(pi * wave / waves * dot(direction, pair.offset));
        const double poly6 =
            6 * std::pow(pair.poly6, 2.0 / 3) / (spacings * spacings * sums.density);
        const double gradient = sums.steepness * pair.push();
        moved += phase * gradient * pair.offset;
        felt += phase * (kind == KernelKind::poly6_spiky ? poly6 : gradient) * pair.offset;
      }
      largest = std::max(largest, dot(moved, felt));
    }
  }
  return largest / (sums.steepness * sums.steepness * sums.slope2);
}

}  // namespace lissom::pbf
