#pragma once

// Close pairs of edges, on the host and in double. Each function costs about n log n for n edges.

#include <optional>
#include <span>
#include <vector>

#include "solvers/rod/model.hpp"
#include "solvers/rod_contact/model.hpp"

namespace lissom::rod_contact {

struct ClosePair {
  /// Edges, first < second.
  int first = 0;
  int second = 0;
  /// Between their surfaces, and negative where they overlap [m].
  double gap = 0;
  /// Midway between their centre lines [m].
  Vec3<double> place;
};

/// All pairs with a gap below `margin` >= 0 that are not skipped, in the order of their edges. None
/// if contact is off.
std::vector<ClosePair> close_pairs(const rod::Model& model, const Settings& settings,
                                   std::span<const Vec3<double>> positions, double margin);

/// The pair that overlaps most, if any does. One at the start is no fault: see easing_time.
std::optional<ClosePair> deepest_overlap(const rod::Model& model, const Settings& settings,
                                         std::span<const Vec3<double>> positions);

/// By edge, how deep it lies in any other at the start [m]. Two edges may overlap by the smaller of
/// their depths, times the share of the easing time that is left.
std::vector<double> first_overlaps(const rod::Model& model, const Settings& settings);

}  // namespace lissom::rod_contact
