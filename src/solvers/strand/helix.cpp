#include "solvers/strand/helix.hpp"

#include <cmath>
#include <numeric>

namespace lissom::strand {
namespace {

/// sin(x) / x, (1 - cos(x)) / x^2 and (x - sin(x)) / x^3, from x^2.
std::array<double, 3> rodrigues_factors(double x2) {
  if (x2 < 0.01) {
    return {1 - x2 * (1.0 / 6 - x2 * (1.0 / 120 - x2 * (1.0 / 5040 - x2 * (1.0 / 362880)))),
            0.5 - x2 * (1.0 / 24 - x2 * (1.0 / 720 - x2 * (1.0 / 40320 - x2 * (1.0 / 3628800)))),
            1.0 / 6 -
                x2 * (1.0 / 120 - x2 * (1.0 / 5040 - x2 * (1.0 / 362880 - x2 * (1.0 / 39916800))))};
  }
  const double x = std::sqrt(x2);
  const double half_sine = std::sin(x / 2) / x;
  const double sine = 2 * half_sine * std::cos(x / 2);
  return {sine, 2 * half_sine * half_sine, (1 - sine) / x2};
}

}  // namespace

Frame frame_along(const Vector& tangent, const Vector& director) {
  const Vector t = tangent / norm(tangent);
  Vector side;
  for (const Vector& towards : {director, Vector{0, 0, 1}, Vector{1, 0, 0}}) {
    side = cross(t, towards);
    if (norm(side) > 1e-6 * norm(towards)) break;
  }
  const Vector up = cross(side, t);
  const Vector n1 = up / norm(up);
  return {{t, n1, cross(t, n1)}};
}

Pose advance(const Pose& start, const Vector& rates, double distance) {
  const Vector w = distance * rates;
  const auto [a, b, c] = rodrigues_factors(dot(w, w));
  const double xx = w.x * w.x, yy = w.y * w.y, zz = w.z * w.z;
  const double xy = w.x * w.y, xz = w.x * w.z, yz = w.y * w.z;
  const Frame& from = start.frame;
  const Vector chord = from.to_world({1 - c * (yy + zz), c * xy + b * w.z, c * xz - b * w.y});
  return {fma(distance, chord, start.position),
          {{from.to_world({1 - b * (yy + zz), b * xy + a * w.z, b * xz - a * w.y}),
            from.to_world({b * xy - a * w.z, 1 - b * (xx + zz), b * yz + a * w.x}),
            from.to_world({b * xz + a * w.y, b * yz - a * w.x, 1 - b * (xx + yy)})}}};
}

double Helix::length() const { return std::accumulate(lengths.begin(), lengths.end(), 0.0); }

void Helix::append(double length, const Vector& rates) {
  lengths.push_back(length);
  curvatures.insert(curvatures.end(), {rates.x, rates.y, rates.z});
}

Pose pose_at(const Helix& helix, double distance) {
  Pose start = helix.root;
  int e = 0;
  for (; e + 1 < helix.elements() && distance > helix.lengths[e]; ++e) {
    start = advance(start, helix.rates(e), helix.lengths[e]);
    distance -= helix.lengths[e];
  }
  return advance(start, helix.rates(e), distance);
}

void sample_evenly(const Helix& helix, int edges, std::vector<Pose>& poses) {
  poses.resize(edges + 1);
  const double length = helix.length();
  Pose start = helix.root;
  double passed = 0;
  int e = 0;
  for (int i = 0; i <= edges; ++i) {
    const double distance = length * i / edges;
    for (; e + 1 < helix.elements() && distance > passed + helix.lengths[e]; ++e) {
      start = advance(start, helix.rates(e), helix.lengths[e]);
      passed += helix.lengths[e];
    }
    poses[i] = advance(start, helix.rates(e), distance - passed);
  }
}

}  // namespace lissom::strand
