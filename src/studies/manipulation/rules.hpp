#pragma once

// When an episode has succeeded, and when it has failed early.

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "studies/manipulation/measure.hpp"

namespace lissom::manipulation {

/// It holds while at least a `share` of a measure's values lie within the bounds.
struct Condition {
  /// After the last control step, after any, or after each.
  enum class When : unsigned char { end, ever, always };

  /// For messages: "success.0 (winding)".
  std::string name;
  Measure measure;
  double at_least = -std::numeric_limits<double>::infinity();
  double at_most = std::numeric_limits<double>::infinity();
  double share = 1;
  /// Whether each value is taken less what it was at the start of the episode.
  bool since_start = false;
  When when = When::end;
};

struct Verdict {
  bool holds = false;
  /// Of its values now, the one that decides whether the share is reached.
  double value = 0;
};

/// Any number of threads may share it. Each episode has a memory, which is part of its state.
struct Rules {
  /// All of these must hold. With none, nothing succeeds.
  std::vector<Condition> success;
  /// An episode fails as soon as one of these holds.
  std::vector<Condition> failure;

  /// The memory of an episode that starts so. Its length depends on the rules alone.
  std::vector<double> start(const Sight& sight) const;
  /// To be called once after each control step. Returns the first of `failure` that holds.
  std::optional<int> watch(const Sight& sight, std::span<double> memory) const;
  /// If the episode were to end with the step last watched. Some tests cost far more than watch().
  bool has_succeeded(const Sight& sight, std::span<const double> memory) const;
  /// The same for each of `success`.
  std::vector<Verdict> verdicts(const Sight& sight, std::span<const double> memory) const;
};

}  // namespace lissom::manipulation
