#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/strand/fitting/linear_fit.hpp"
#include "solvers/strand/fitting/methods.hpp"
#include "solvers/strand/fitting/starts.hpp"

namespace lissom::strand {
namespace {

/// Without it, twist is barely determined.
constexpr double twist_penalty = 1e-8;
/// The fit ends when its cost falls by less than this part.
constexpr double least_fall = 1e-4;
/// A cost that is nothing but rounding.
constexpr double exact = 1e-24;
/// Beside 1/20, which is the cost of a unit of curvature all along a straight strand.
constexpr double first_damping = 1e-7;

/// Levenberg-Marquardt, with Nielsen's rule for the damping.
class Descent {
 public:
  Descent(const Target& target, Helix start, std::vector<int> pieces)
      : start_(std::move(start)), pieces_(std::move(pieces)) {
    for (int e = 0; e < start_.elements(); ++e) {
      pieces_[e] = std::max(pieces_[e], pieces_for(start_.lengths[e], start_.rates(e)));
    }
    rule_.place(start_, pieces_);
    for (const auto& node : rule_.nodes()) targets_.push_back(target.at(node.distance));
  }

  Fit run(const FitOptions& options) {
    Fit fit;
    fit.helix = start_;
    fit.evaluations = 1;
    double cost = cost_of(start_);
    double damping = first_damping;
    double growth = 2;
    bool has_moved = true;
    Helix trial;
    fit.converged = cost <= exact;
    while (!fit.converged && fit.evaluations < options.max_evaluations) {
      if (has_moved) linear_.linearize(fit.helix, rule_, targets_, start_, twist_penalty);
      const double expected = linear_.solve(damping, options.may_twist);
      trial = fit.helix;
      linear_.move(trial);
      rule_.place(trial, pieces_);
      ++fit.evaluations;
      const double fall = cost - cost_of(trial);
      fit.converged = std::max(std::abs(fall), std::abs(expected)) <= least_fall * cost + exact;
      has_moved = fall > 0 && is_resolved(trial);
      if (has_moved) {
        std::swap(fit.helix, trial);
        cost -= fall;
        const double gain = 2 * fall / expected - 1;
        damping *= std::clamp(1 - gain * gain * gain, 0.1, 2.0);
        growth = 2;
      } else {
        damping *= growth;
        growth *= 2;
      }
    }
    return fit;
  }

 private:
  /// Of the helix on which the rule is placed.
  double cost_of(const Helix& helix) const {
    double cost = 0;
    for (int n = 0; n < rule_.size(); ++n) {
      const Vector miss = rule_.nodes()[n].arm - targets_[n];
      cost += rule_.nodes()[n].weight * dot(miss, miss);
    }
    for (int e = 0; e < helix.elements(); ++e) {
      const double twist = helix.rates(e).x - start_.rates(e).x;
      cost += twist_penalty * helix.lengths[e] * twist * twist;
    }
    return cost;
  }

  /// Otherwise it could meet the targets by coiling between them.
  bool is_resolved(const Helix& helix) const {
    for (int e = 0; e < helix.elements(); ++e) {
      if (pieces_for(helix.lengths[e], helix.rates(e)) > 5 * pieces_[e]) return false;
    }
    return true;
  }

  Helix start_;
  std::vector<int> pieces_;
  Quadrature rule_;
  std::vector<Vector> targets_;
  LinearFit linear_;
};

bool twists(const Helix& helix) {
  for (int e = 0; e < helix.elements(); ++e) {
    if (std::abs(helix.rates(e).x) > 1e-3) return true;
  }
  return false;
}

}  // namespace

Fit fit_least_squares(const Target& target, const Frame& root, const FitOptions& options) {
  const Starts starts(target, root, options.elements);
  const auto descend = [&](Helix start) {
    Fit fit = Descent(target, std::move(start), starts.pieces()).run(options);
    fit.error = distance_between(fit.helix, target);
    return fit;
  };
  Fit best = descend(starts.transported());
  if (!options.may_twist) return best;
  if (Helix frenet = starts.frenet(); twists(frenet)) {
    Fit other = descend(std::move(frenet));
    other.evaluations = best.evaluations += other.evaluations;
    // An element that twists is stiffer in bending, so twist must earn its place.
    const double margin = other.converged && !best.converged ? 1.01 : 0.8;
    if (other.error < margin * best.error) return other;
  }
  return best;
}

}  // namespace lissom::strand
