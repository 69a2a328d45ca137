#include "geometry/centerline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <set>
#include <utility>

#include "base/error.hpp"

namespace lissom::geometry {

using Point = Vec3<double>;

double turn_at(const Point& before, const Point& at, const Point& after) {
  return std::atan2(norm(cross(at - before, after - at)), dot(at - before, after - at));
}

double Centerline::Piece::speed(double t) const {
  return norm(chord + (1 - t) * (1 - 3 * t) * leave - t * (2 - 3 * t) * arrive);
}

double Centerline::Piece::length_to(double t) const {
  // Gauss's rule of five points.
  constexpr std::array<std::pair<double, double>, 2> pairs{
      {{0.5384693101056831, 0.47862867049936647}, {0.906179845938664, 0.23692688505618908}}};
  double sum = 128.0 / 225 * speed(t / 2);
  for (const auto& [x, weight] : pairs) {
    sum += weight * (speed(t * (1 - x) / 2) + speed(t * (1 + x) / 2));
  }
  return sum * t / 2;
}

Point Centerline::Piece::at(double distance, double length) const {
  double t = distance / length;
  double low = 0;
  double high = 1;
  // Newton's method, with bisection where it leaves the bracket.
  for (int round = 0; round < 60; ++round) {
    const double excess = length_to(t) - distance;
    if (std::abs(excess) <= 1e-12 * length) break;
    (excess > 0 ? high : low) = t;
    t -= excess / speed(t);
    if (!(t > low && t < high)) t = (low + high) / 2;
  }
  return start + t * chord + t * (1 - t) * ((1 - t) * leave - t * arrive);
}

Centerline::Centerline(const Helix& helix, bool closed)
    : helix_(helix),
      length_(std::hypot(helix.angle * norm(helix.first), norm(helix.rise))),
      closed_(closed) {}

Centerline::Centerline(std::vector<Point> points, bool closed, double corner_angle)
    : shares_{0}, closed_(closed) {
  expect(points.size() >= (closed ? 3U : 2U), "a centreline needs more points");
  if (closed) points.push_back(points.front());
  end_ = points.back();
  const std::size_t count = points.size() - 1;
  std::vector<bool> is_corner(count + 1, true);
  std::vector<std::pair<double, std::size_t>> sharpest;
  for (std::size_t i = 0; i < count; ++i) {
    pieces_.push_back({points[i], points[i + 1] - points[i], {}, {}});
    if (i == 0 && !closed) continue;
    const double turn = turn_at(points[(i + count - 1) % count], points[i], points[i + 1]);
    is_corner[i] = turn > corner_angle;
    // Rounded, so that equal corners keep their order along the curve.
    if (is_corner[i]) sharpest.emplace_back(-std::round(1e6 * turn), i);
  }
  is_corner.back() = is_corner.front();
  smooth(is_corner);

  for (const Piece& piece : pieces_) shares_.push_back(shares_.back() + piece.length_to(1));
  length_ = shares_.back();
  for (double& share : shares_) share /= length_;
  std::ranges::sort(sharpest);
  for (const auto& [turn, i] : sharpest) corners_.push_back(shares_[i]);
}

void Centerline::smooth(const std::vector<bool>& is_corner) {
  const std::size_t count = pieces_.size();
  std::vector<double> h(count);
  std::vector<Point> along(count);
  for (std::size_t i = 0; i < count; ++i) {
    h[i] = norm(pieces_[i].chord);
    along[i] = pieces_[i].chord / h[i];
  }
  // The slopes at the points that are no corners. A piece that ends in one is a parabola.
  std::vector<Point> slope = along;
  const auto next = [&](std::size_t i) { return i + 1 == count ? 0 : i + 1; };
  const auto leaving = [&](std::size_t i) {
    return is_corner[i] ? 2 * along[i] - slope[next(i)] : slope[i];
  };
  const auto arriving = [&](std::size_t i) {
    return is_corner[i + 1] ? 2 * along[i] - slope[i] : slope[next(i)];
  };
  // The spline's equations are diagonally dominant: a sweep at least halves the error, in a loop
  // as in an open curve.
  double change = 1;
  for (int sweep = 0; sweep < 60 && change > 1e-30; ++sweep) {
    change = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (is_corner[i]) continue;
      const std::size_t k = (i == 0 ? count : i) - 1;
      const Point better =
          (h[i] * (3 * along[k] - leaving(k)) + h[k] * (3 * along[i] - arriving(i))) /
          (2 * (h[k] + h[i]));
      change = std::max(change, dot(better - slope[i], better - slope[i]));
      slope[i] = better;
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (is_corner[i] && is_corner[i + 1]) continue;
    pieces_[i].leave = h[i] * (leaving(i) - along[i]);
    pieces_[i].arrive = h[i] * (arriving(i) - along[i]);
  }
}

Point Centerline::at(double share) const {
  if (helix_) {
    const double angle = helix_->angle * share;
    return helix_->center + std::cos(angle) * helix_->first + std::sin(angle) * helix_->second +
           share * helix_->rise;
  }
  if (share >= 1) return end_;
  const auto i = std::ranges::upper_bound(shares_, share) - shares_.begin() - 1;
  return pieces_[i].at((share - shares_[i]) * length_, (shares_[i + 1] - shares_[i]) * length_);
}

std::vector<double> even_shares(int edges, std::span<const double> breaks) {
  std::set<double> kept{0, 1};
  for (const double share : breaks) {
    if (std::ssize(kept) > edges) break;
    const auto near = kept.lower_bound(share - 0.5 / edges);
    if (*near > share + 0.5 / edges) kept.insert(share);
  }
  const std::vector<double> cuts(kept.begin(), kept.end());
  const int spans = static_cast<int>(cuts.size()) - 1;

  // Each further edge goes to the span whose edges are longest, or of equal ones to the first.
  std::vector<int> counts(spans, 1);
  std::priority_queue<std::pair<float, int>> longest;
  const auto enter = [&](int k) {
    longest.emplace(static_cast<float>((cuts[k + 1] - cuts[k]) / counts[k]), -k);
  };
  for (int k = 0; k < spans; ++k) enter(k);
  for (int given = spans; given < edges; ++given) {
    const int k = -longest.top().second;
    longest.pop();
    ++counts[k];
    enter(k);
  }

  std::vector<double> shares;
  shares.reserve(edges + 1);
  for (int k = 0; k < spans; ++k) {
    for (int i = 0; i < counts[k]; ++i) {
      shares.push_back(cuts[k] + (cuts[k + 1] - cuts[k]) * i / counts[k]);
    }
  }
  shares.push_back(1);
  return shares;
}

}  // namespace lissom::geometry
