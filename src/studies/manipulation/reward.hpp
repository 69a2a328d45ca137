#pragma once

#include <limits>
#include <vector>

#include "studies/manipulation/measure.hpp"

namespace lissom::manipulation {

/// `weight` times the sum of a measure's values, after each has been shaped.
struct Term {
  /// What becomes of a value v: v, (v - level)+, (level - v)+ or |v - level|.
  enum class Side : unsigned char { plain, beyond, short_of, off };
  enum class Use : unsigned char { both, reward, loss };

  Measure measure;
  double weight = 1;
  Side side = Side::plain;
  double level = 0;
  /// It is then cut off here, and then perhaps squared.
  double cap = std::numeric_limits<double>::infinity();
  bool squared = false;
  /// Whether the mean stands in for the sum.
  bool mean = false;
  Use use = Use::both;
};

/// What one control step earns. Any number of threads may share it.
struct Reward {
  std::vector<Term> terms;
  double offset = 0;
  bool exponential = false;

  /// The offset plus the terms, or the exponential of that.
  double value(const Sight& sight) const;
  /// What gradient methods may descend instead: minus the terms. Unlike an exponential it does not
  /// flatten far from the goal.
  double loss(const Sight& sight) const;

  /// Add `scale` times the derivative of value(), or of loss().
  void add_value_slopes(const Sight& sight, double scale, const Slopes& slopes) const;
  void add_loss_slopes(const Sight& sight, double scale, const Slopes& slopes) const;
};

}  // namespace lissom::manipulation
