#include "solvers/strand/fitting/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "solvers/strand/helix.hpp"

namespace lissom::strand {
namespace {

using Points = std::vector<Vector>;

constexpr int least_edges = 12;

/// Means over a polygon's vertices, of each turn times the next and times itself [rad^2].
struct Turning {
  double products = 0;
  double squares = 0;

  /// The ratio is -2/3 in white noise, 0 at corners and 1 on smooth curves.
  bool zigzags() const { return products < -0.25 * squares && squares > 1e-20; }
};

Turning turning_of(const Points& points) {
  double products = 0, squares = 0;
  Vector last_direction, last_turn;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vector edge = points[i] - points[i - 1];
    const Vector direction = edge / norm(edge);
    const Vector turn = i > 1 ? direction - last_direction : Vector{};
    products += dot(turn, last_turn);
    squares += dot(turn, turn);
    last_direction = direction;
    last_turn = turn;
  }
  const auto count = static_cast<double>(points.size());
  return {products / count, squares / count};
}

/// The values at `edges` + 1 even places of parabolas, each fitted to two edges' worth of samples.
Points regress(const Points& samples, int edges) {
  const int last = static_cast<int>(samples.size()) - 1;
  const int reach = (last + edges - 1) / edges;
  // The polynomials 1, k and k^2 - mean are orthogonal over -reach <= k <= reach.
  const double count = 2 * reach + 1, mean = reach * (reach + 1.0) / 3;
  const double spread = count * mean * (4 * mean - 1) / 5;
  Points points;
  for (int i = 0; i <= edges; ++i) {
    const double place = static_cast<double>(last) * i / edges;
    const int middle = std::clamp(static_cast<int>(std::lround(place)), reach, last - reach);
    const double x = place - middle;
    Vector sum;
    for (int k = -reach; k <= reach; ++k) {
      const double weight =
          (1 + x * k / mean) / count + (x * x - mean) * (1.0 * k * k - mean) / spread;
      sum += weight * (samples[middle + k] - samples[middle]);
    }
    points.push_back(samples[middle] + sum);
  }
  return points;
}

/// Across the smooth line, whose points are at even shares of the line through the given ones.
double scatter(const Points& given, const std::vector<double>& shares, const Points& points,
               const geometry::Centerline& smooth) {
  const int edges = static_cast<int>(points.size()) - 1;
  double sum = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const int k = std::min(static_cast<int>(shares[i] * edges), edges - 1);
    const double share =
        std::lerp(smooth.shares()[k], smooth.shares()[k + 1], shares[i] * edges - k);
    const Vector edge = points[k + 1] - points[k];
    const Vector across = cross(given[i] - smooth.at(share), edge);
    sum += dot(across, across) / dot(edge, edge);
  }
  return std::sqrt(sum / static_cast<double>(given.size()));
}

}  // namespace

std::optional<Smoothed> without_noise(const geometry::Centerline& line) {
  const int given_edges = static_cast<int>(line.shares().size()) - 1;
  if (given_edges < 2 * least_edges) return {};
  Points given;
  for (const double share : line.shares()) given.push_back(line.at(share));
  if (!turning_of(given).zigzags()) return {};

  Points samples;
  for (int i = 0; i <= given_edges; ++i) samples.push_back(line.at(1.0 * i / given_edges));
  Points points;
  bool is_last = false;
  for (int edges = given_edges / 2;; edges = std::max(edges / 2, least_edges)) {
    points = regress(samples, edges);
    if (is_last || edges == least_edges) break;
    const Turning turning = turning_of(points);
    // Where bending first outweighs the noise, tangents are still poor. One more halving mends
    // them, if the bends are gentle enough to survive it.
    is_last = !turning.zigzags();
    if (is_last && turning.squares > 0.1) break;
  }
  if (std::ranges::adjacent_find(points) != points.end()) return {};
  Smoothed smoothed{{points, false, std::numbers::pi}};
  smoothed.scatter = scatter(given, line.shares(), points, smoothed.line);
  return smoothed;
}

}  // namespace lissom::strand
