#include "studies/manipulation/reward.hpp"

#include <cmath>

#include "math/dual.hpp"

namespace lissom::manipulation {
namespace {

/// What one value adds to its term. A NaN stays one.
Dual<double> shaped(const Term& term, double value) {
  using Number = Dual<double>;
  Number x(value, 1);
  if (term.side != Term::Side::plain) {
    x = x - Number(term.level);
    if (term.side == Term::Side::short_of || (term.side == Term::Side::off && x.value < 0)) {
      x = Number(0) - x;
    }
    if (x.value <= 0) x = Number(0);
  }
  if (x.value > term.cap) x = Number(term.cap);
  if (term.squared) x = x * x;
  return Number(term.mean ? term.weight / term.measure.count() : term.weight) * x;
}

bool serves(const Term& term, Term::Use use) {
  return term.use == Term::Use::both || term.use == use;
}

double sum_of(const std::vector<Term>& terms, Term::Use use, const Sight& sight) {
  double sum = 0;
  for (const Term& term : terms) {
    if (!serves(term, use)) continue;
    for (const double value : values_of(term.measure, sight)) sum += shaped(term, value).value;
  }
  return sum;
}

void add_sum_slopes(const std::vector<Term>& terms, Term::Use use, const Sight& sight, double scale,
                    const Slopes& slopes) {
  for (const Term& term : terms) {
    if (!serves(term, use)) continue;
    std::vector<double> weights = values_of(term.measure, sight);
    for (double& each : weights) each = scale * shaped(term, each).slope;
    add_slopes(term.measure, sight, weights, slopes);
  }
}

}  // namespace

double Reward::value(const Sight& sight) const {
  const double sum = offset + sum_of(terms, Term::Use::reward, sight);
  return exponential ? std::exp(sum) : sum;
}

double Reward::loss(const Sight& sight) const { return -sum_of(terms, Term::Use::loss, sight); }

void Reward::add_value_slopes(const Sight& sight, double scale, const Slopes& slopes) const {
  add_sum_slopes(terms, Term::Use::reward, sight, exponential ? scale * value(sight) : scale,
                 slopes);
}

void Reward::add_loss_slopes(const Sight& sight, double scale, const Slopes& slopes) const {
  add_sum_slopes(terms, Term::Use::loss, sight, -scale, slopes);
}

}  // namespace lissom::manipulation
