#include "solvers/strand/fitting/target.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/strand/gauss.hpp"
#include "solvers/strand/quadrature.hpp"

namespace lissom::strand {

Vector Target::tangent(double share) const {
  constexpr double h = 1e-5;
  Vector slope;
  if (share > h && share < 1 - h) {
    slope = at(share + h) - at(share - h);
  } else {
    // One-sided, of third order.
    const double step = share < 0.5 ? h : -h;
    const Vector here = at(share);
    const auto chord = [&](int steps) { return at(share + steps * step) - here; };
    slope = (18 * chord(1) - 9 * chord(2) + 2 * chord(3)) / step;
  }
  return slope / norm(slope);
}

double distance_between(const Helix& helix, const Target& target) {
  const double length = helix.length();
  Pose start = helix.root;
  double passed = 0;
  double sum = 0;
  for (int e = 0; e < helix.elements(); ++e) {
    // Not the points that were fitted, so that the helix cannot hide between them.
    const int pieces =
        std::max(2 * pieces_for(helix.lengths[e], helix.rates(e)), 1 + 15 / helix.elements());
    const double step = helix.lengths[e] / pieces;
    for (int piece = 0; piece < pieces; ++piece) {
      for (int g = 0; g < gauss::points; ++g) {
        const double within = step * (piece + gauss::places[g]);
        const Vector miss =
            advance(start, helix.rates(e), within).position - target.at((passed + within) / length);
        sum += step * gauss::weights[g] * dot(miss, miss);
      }
    }
    start = advance(start, helix.rates(e), helix.lengths[e]);
    passed += helix.lengths[e];
  }
  return std::sqrt(sum / length);
}

}  // namespace lissom::strand
