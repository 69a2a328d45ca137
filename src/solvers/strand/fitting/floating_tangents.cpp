// Derouet-Jourdan, Bertails-Descoubes and Thollot's floating tangents: keep sampled tangents, move
// the points until helices can join them, and join them.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "solvers/strand/fitting/methods.hpp"

namespace lissom::strand {
namespace {

/// Tangents that differ by less are made parallel, or rounding errors would be joined by coils.
constexpr double parallel = 1e-4;

/// The chord of an element must be at right angles to `normal`.
struct Constraint {
  int element = 0;
  Vector normal;
  /// Its row of the system for the multipliers, from the diagonal on.
  std::array<double, 4> band{};
  double multiplier = 0;
};

/// A helix joins two samples only if its chord is at right angles to the change of the tangent, and
/// between equal tangents only a straight line will do.
std::vector<Constraint> constraints_of(const std::vector<Vector>& tangents) {
  std::vector<Constraint> all;
  for (int e = 0; e + 1 < std::ssize(tangents); ++e) {
    const Vector change = tangents[e + 1] - tangents[e];
    if (change != Vector{}) {
      all.push_back({e, change / norm(change)});
    } else {
      const Frame frame = frame_along(tangents[e]);
      all.insert(all.end(), {{e, frame.axis[1]}, {e, frame.axis[2]}});
    }
  }
  return all;
}

/// Moves all points but the first as little as the constraints allow.
void float_points(std::vector<Vector>& points, std::vector<Constraint> all) {
  const int count = static_cast<int>(all.size());
  const auto width = [&](int i) { return std::min(4, count - i); };
  for (int i = 0; i < count; ++i) {
    auto& [e, normal, band, multiplier] = all[i];
    multiplier = dot(normal, points[e + 1] - points[e]);
    band[0] = e == 0 ? 1 : 2;
    for (int k = 1; k < width(i); ++k) {
      if (all[i + k].element == e + 1) band[k] = -dot(normal, all[i + k].normal);
    }
  }
  for (int i = 0; i < count; ++i) {
    for (int k = 1; k < width(i); ++k) {
      const double ratio = all[i].band[k] / all[i].band[0];
      for (int j = k; j < width(i); ++j) all[i + k].band[j - k] -= ratio * all[i].band[j];
      all[i + k].multiplier -= ratio * all[i].multiplier;
    }
  }
  for (int i = count - 1; i >= 0; --i) {
    auto& [e, normal, band, multiplier] = all[i];
    for (int k = 1; k < width(i); ++k) multiplier -= band[k] * all[i + k].multiplier;
    multiplier /= band[0];
    points[e + 1] += -multiplier * normal;
    if (e > 0) points[e] += multiplier * normal;
  }
}

/// The helices of length 1 and less than a full turn whose end tangents lie at the angles -alpha
/// and alpha from `ahead`. Their axes and chords lie in the plane of `ahead` and `aside`.
struct Family {
  struct Member {
    /// Half of the angle by which it turns about its axis, from alpha to pi - alpha.
    double half;
    double axis_ahead, axis_aside, chord_ahead, chord_aside;
  };

  /// `coil` is sqrt(half^2 - alpha^2), in which the chord's direction is nearly linear at first.
  Member member(double coil) const {
    const double half = std::sqrt(alpha * alpha + coil * coil);
    const double sine = std::sin(half), cotangent = std::cos(half) / sine;
    const double square = std::sin(coil * coil / (half + alpha)) * std::sin(half + alpha);
    const double ahead = std::sqrt(std::max(square, 0.0)) / (cos_alpha * sine);
    const double aside = sin_alpha / cos_alpha * cotangent;
    const double bulge = sin_alpha * (1 / half - cotangent);
    return {half, ahead, aside, cos_alpha + bulge * aside, bulge * ahead};
  }

  /// The one whose chord is at `angle` from `ahead`, by the Illinois method.
  Member with_chord_at(double angle) const {
    double near = 0, near_miss = -angle;
    double far = std::sqrt(std::numbers::pi * (std::numbers::pi - 2 * alpha));
    double far_miss = std::numbers::pi - angle;
    Member found{};
    for (int round = 0; round < 100; ++round) {
      const double coil = near - near_miss * (far - near) / (far_miss - near_miss);
      found = member(coil);
      const double miss = std::atan2(found.chord_aside, found.chord_ahead) - angle;
      if (!(std::abs(miss) > 1e-13)) break;
      if ((miss > 0) == (near_miss > 0)) {
        far_miss /= 2;
      } else {
        far = near;
        far_miss = near_miss;
      }
      near = coil;
      near_miss = miss;
    }
    return found;
  }

  double alpha, sin_alpha, cos_alpha;
};

struct Link {
  double length = 0;
  /// In the world's axes.
  Vector rates;
};

/// The element that leaves along `start`, and ends a `chord` further along `end`.
Link join(const Vector& start, const Vector& chord, const Vector& end) {
  const Vector sum = end + start, change = end - start;
  if (norm(change) < parallel / 2) return {norm(chord), {}};
  // Half a circle.
  if (norm(sum) < 1e-7) {
    return {std::numbers::pi / 2 * norm(chord), 2 / dot(chord, chord) * cross(start, chord)};
  }
  const Vector ahead = sum / norm(sum), aside = cross(ahead, change / norm(change));
  const Family family{std::atan2(norm(change), norm(sum)), norm(change) / 2, norm(sum) / 2};
  const double lean = dot(chord, aside);
  const Family::Member found = family.with_chord_at(std::atan2(std::abs(lean), dot(chord, ahead)));
  const double length = norm(chord) / std::hypot(found.chord_ahead, found.chord_aside);
  const Vector axis = std::copysign(found.axis_ahead, -lean) * ahead + found.axis_aside * aside;
  return {length, 2 * found.half / length * axis};
}

}  // namespace

Fit fit_floating_tangents(const Target& target, const Frame& root, int elements) {
  std::vector<Vector> points(1), tangents{root.tangent()};
  for (int i = 1; i <= elements; ++i) {
    points.push_back(target.at(static_cast<double>(i) / elements));
    const Vector tangent = target.tangent(static_cast<double>(i) / elements);
    tangents.push_back(norm(tangent - tangents.back()) < parallel ? tangents.back() : tangent);
  }
  float_points(points, constraints_of(tangents));

  Fit fit;
  fit.helix.root.frame = root;
  fit.converged = true;
  Pose pose = fit.helix.root;
  for (int e = 0; e < elements; ++e) {
    const Link link = join(pose.frame.tangent(), points[e + 1] - points[e], tangents[e + 1]);
    fit.helix.append(link.length, pose.frame.to_local(link.rates));
    pose = advance(pose, fit.helix.rates(e), fit.helix.lengths[e]);
    if (!(norm(pose.position - points[e + 1]) < 1e-6)) fit.converged = false;
  }
  fit.evaluations = 1;
  fit.error = distance_between(fit.helix, target);
  return fit;
}

}  // namespace lissom::strand
