#include "solvers/strand/fitting/linear_fit.hpp"

#include <cmath>
#include <complex>

namespace lissom::strand {
namespace {

/// Twist that leaves the direction of bending at the middle of its element as it is.
Screw centered_twist(const Screws& screws, const Vector& rates, double length) {
  const double a = rates.z * length / 2, b = -rates.y * length / 2;
  return {screws[0].turn + a * screws[1].turn + b * screws[2].turn,
          screws[0].shift + a * screws[1].shift + b * screws[2].shift};
}

}  // namespace

void LinearFit::linearize(const Helix& helix, const Quadrature& rule,
                          std::span<const Vector> targets, const Helix& preferred, double penalty) {
  elements_.resize(helix.elements());
  for (int e = 0; e < helix.elements(); ++e) {
    Element& element = elements_[e];
    const Vector rates = helix.rates(e);
    const double length = element.length = helix.lengths[e];
    Form cost{};
    for (int n = rule.first(e); n < rule.first(e + 1); ++n) {
      const Vector& r = rule.nodes()[n].arm;
      const Vector a = centered_twist(rule.own(n), rates, length).at(r);
      const Vector b = rule.own(n)[1].at(r), c = rule.own(n)[2].at(r), miss = r - targets[n];
      const std::array<double, size> x{a.x, b.x, c.x, 0, r.z, -r.y, 1, 0, 0, miss.x};
      const std::array<double, size> y{a.y, b.y, c.y, -r.z, 0, r.x, 0, 1, 0, miss.y};
      const std::array<double, size> z{a.z, b.z, c.z, r.y, -r.x, 0, 0, 0, 1, miss.z};
      for (int i = 0; i < size; ++i) {
        const Vector row = rule.nodes()[n].weight * Vector{x[i], y[i], z[i]};
        for (int j = 0; j < size; ++j) cost[i][j] = dot_plus(row, {x[j], y[j], z[j]}, cost[i][j]);
      }
    }
    cost[0][0] += penalty * length;
    cost[0][size - 1] += penalty * length * (rates.x - preferred.rates(e).x);
    element.cost = cost;

    Screws whole = rule.whole(e);
    const Pose& end = rule.joint(e + 1);
    const Vector undone = -length * end.frame.tangent();
    whole[0] = centered_twist(whole, rates, length);
    whole[0].turn += undone;
    whole[0].shift += cross(end.position, undone);
    for (int i = 0; i < 3; ++i) {
      const auto& [turn, shift] = whole[i];
      element.effect[i] = {turn.x, turn.y, turn.z, shift.x, shift.y, shift.z};
    }
  }
}

double LinearFit::solve(double damping, bool may_twist) {
  // Its last seven rows and columns hold the least cost beyond a joint. Of the first three rows,
  // only the upper triangle is kept.
  Form form{};
  double fall = 0;
  for (int e = static_cast<int>(elements_.size()) - 1; e >= 0; --e) {
    Element& element = elements_[e];
    for (int i = 0; i < 3; ++i) {
      form[i] = {};
      for (int k = 0; k < motions; ++k) {
        for (int j = 3; j < size; ++j) form[i][j] += element.effect[i][k] * form[3 + k][j];
      }
      for (int j = i; j < 3; ++j) {
        for (int k = 0; k < motions; ++k) form[i][j] += form[i][3 + k] * element.effect[j][k];
      }
      form[i][i] += damping * element.length;
    }
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) form[i][j] += element.cost[i][j];
    }
    for (int i = 0; i < 3; ++i) {
      const double factor = i > 0 || may_twist ? -1 / form[i][i] : 0;
      for (int j = 0; j < size; ++j) element.best[i][j] = j > i ? factor * form[i][j] : 0;
      for (int k = i + 1; k < size; ++k) {
        for (int j = 0; j < size; ++j) form[k][j] += form[i][k] * element.best[i][j];
      }
      fall -= form[i][size - 1] * element.best[i][size - 1];
    }
  }

  std::array<double, size> unknowns{};
  unknowns.back() = 1;
  for (Element& element : elements_) {
    for (int i = 2; i >= 0; --i) {
      unknowns[i] = 0;
      for (int j = i + 1; j < size; ++j) unknowns[i] += element.best[i][j] * unknowns[j];
    }
    element.step = {unknowns[0], unknowns[1], unknowns[2]};
    for (int i = 0; i < 3; ++i) {
      for (int k = 0; k < motions; ++k) unknowns[3 + k] += unknowns[i] * element.effect[i][k];
    }
    fall += damping * element.length * dot(element.step, element.step);
  }
  return fall;
}

void LinearFit::move(Helix& helix) const {
  double roll = 0;
  for (int e = 0; e < helix.elements(); ++e) {
    const Vector& step = elements_[e].step;
    const Vector rates = helix.rates(e) + step;
    const double twist = step.x * helix.lengths[e];
    const std::complex bend = std::complex(rates.y, rates.z) * std::polar(1.0, -roll - twist / 2);
    helix.curvatures[3 * e] = rates.x;
    helix.curvatures[3 * e + 1] = bend.real();
    helix.curvatures[3 * e + 2] = bend.imag();
    roll += twist;
  }
}

}  // namespace lissom::strand
