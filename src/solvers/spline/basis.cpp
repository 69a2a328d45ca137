#include "solvers/spline/basis.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/error.hpp"
#include "solvers/spline/band.hpp"

namespace lissom::spline {
namespace {

enum class Want : unsigned char { value, derivative };

/// Cox and de Boor's recurrence, from the functions of one degree less. `u` starts at the knot of
/// the first lane.
Four raise(const Four& lower, const double* u, int degree, double share, Want want) {
  const auto term = [&](int i) {
    return i < 4 && u[i + degree] > u[i] ? lower[i] / (u[i + degree] - u[i]) : 0;
  };
  Four result;
  for (int i = 0; i < 4; ++i) {
    result.set(i, want == Want::derivative
                      ? degree * (term(i) - term(i + 1))
                      : (share - u[i]) * term(i) + (u[i + degree + 1] - share) * term(i + 1));
  }
  return result;
}

Four lagrange_weights(double x) {
  const Four points = gauss_points();
  Four weights(1);
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      if (j != i) weights.set(i, weights[i] * (x - points[j]) / (points[i] - points[j]));
    }
  }
  return weights;
}

}  // namespace

Basis::Basis(std::vector<double> cuts, std::span<const double> doubled)
    : cuts_(std::move(cuts)), knots_(3, 0.0) {
  expect(cuts_.size() > 1 && cuts_.front() == 0 && cuts_.back() == 1, "cuts run from 0 to 1");
  std::vector<double> twice(doubled.begin(), doubled.end());
  std::ranges::sort(twice);
  for (const double cut : std::span(cuts_).first(cuts_.size() - 1)) {
    knots_.insert(knots_.end(), cut > 0 && std::ranges::binary_search(twice, cut) ? 2 : 1, cut);
    firsts_.push_back(static_cast<int>(knots_.size()) - 4);
  }
  knots_.insert(knots_.end(), 4, 1.0);
}

Station Basis::station(double share) const {
  Station result;
  result.share = share;
  const auto after = std::ranges::upper_bound(cuts_, share) - cuts_.begin();
  result.span = std::clamp(static_cast<int>(after) - 1, 0, spans() - 1);
  result.first = firsts_[result.span];
  const double* const u = &knots_[result.first];
  const Four linear = raise({0, 0, 0, 1}, u, 1, share, Want::value);
  const Four quadratic = raise(linear, u, 2, share, Want::value);
  result.value = raise(quadratic, u, 3, share, Want::value);
  result.slope = raise(quadratic, u, 3, share, Want::derivative);
  result.bend = raise(raise(linear, u, 2, share, Want::derivative), u, 3, share, Want::derivative);
  result.from_gauss = lagrange_weights((share - cuts_[result.span]) / width(result.span));
  return result;
}

std::vector<Four> Basis::fit(const std::function<Vector(double)>& curve) const {
  // It is the departure from the chord that is fitted, so a straight curve stays straight.
  const Vector root = curve(0);
  const Vector chord = curve(1) - root;
  const double noise = 1e-14 * (norm(root) + norm(chord));
  const auto departure = [&](double share) {
    const Vector off = curve(share) - root - share * chord;
    return norm(off) > noise ? Four(off, 0) : Four();
  };
  const auto leaving = [&](double end, double step) {
    return (4 * departure(end + step) - departure(end + 2 * step)) / Four(2 * std::abs(step));
  };
  constexpr double step = 1e-5;
  const int count = points();
  std::vector<Four> result(count);
  result[1] = greville(1) * leaving(0, step);
  result[count - 2] = (1 - greville(count - 2)) * leaving(1, -step);

  Band normal;
  normal.reset(count);
  const auto is_free = [&](int point) { return point > 1 && point < count - 2; };
  for (int span = 0; span < spans(); ++span) {
    for (int lane = 0; lane < 4; ++lane) {
      const Station s = gauss_station(span, lane);
      const Four wanted = departure(s.share);
      for (int i = 0; i < 4; ++i) {
        if (!is_free(s.first + i)) continue;
        const double weight = gauss_weights()[lane] * width(span) * s.value[i];
        result[s.first + i] += weight * wanted;
        for (int j = 0; j < 4; ++j) {
          normal.add_diagonal(s.first + i, s.first + j, Four(weight * s.value[j]));
        }
      }
    }
  }
  for (const int point : {0, 1, count - 2, count - 1}) normal.add_diagonal(point, point, Four(1));
  expect(normal.factor().has_value(), "a basis is independent");
  normal.solve(result);
  for (int point = 0; point < count; ++point) {
    result[point] += Four(root + greville(point) * chord, 0);
  }
  return result;
}

Basis::Rule Basis::reduced_rule() const {
  const int count = points() - 1;
  Rule rule;
  for (int k = 0; k < count; ++k) rule.shares.push_back((knots_[k + 2] + knots_[k + 3]) / 2);
  // A point at the very end would have a tension that is wrong by a third of its span's weight,
  // which buckles the tip of a hanging cord. Before a double knot it is part of Simpson's rule.
  const double inner = (1 - 1 / std::numbers::sqrt3) / 2;
  if (knots_[4] < knots_[5]) {
    rule.shares[0] = inner * width(0);
    rule.shares[1] = (1 - inner) * width(0);
  }
  if (knots_[count - 1] < knots_[count]) {
    rule.shares[count - 2] = 1 - (1 - inner) * width(spans() - 1);
    rule.shares[count - 1] = 1 - inner * width(spans() - 1);
  }
  // The slopes of the basis functions after each control point add up to one whose integral is 1.
  Band conditions;
  conditions.reset(count);
  for (int k = 0; k < count; ++k) {
    const Station s = station(rule.shares[k]);
    double slope = 0;
    for (int i = 3; i > 0; --i) {
      slope += s.slope[i];
      conditions.add_diagonal(s.first + i - 1, k, Four(slope));
    }
  }
  std::vector<Four> weights(count, Four(1));
  expect(conditions.factor().has_value(), "the reduced rule has a point for each function");
  conditions.solve(weights);
  // Very uneven spans can give a negative weight. The functions' own integrals never do.
  const bool usable = std::ranges::all_of(weights, [](const Four& w) { return w[0] > 0; });
  for (int k = 0; k < count; ++k) {
    rule.weights.push_back(usable ? weights[k][0] : (knots_[k + 4] - knots_[k + 1]) / 3);
  }
  return rule;
}

}  // namespace lissom::spline
