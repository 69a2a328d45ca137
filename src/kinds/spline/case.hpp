#pragma once

#include "job/kind.hpp"
#include "kinds/spline/reference.hpp"
#include "kinds/spline/rods.hpp"
#include "kinds/spline/tracker.hpp"

namespace lissom::kinds::splines {

struct SplineCase final : Case {
  Precision precision = Precision::float64;
  bool is_static = false;
  bool starts_settled = false;
  Schedule schedule;
  /// That of a `spline::Trial`.
  double weight = 0.5;
  /// That of a `spline::Stepper`.
  double tolerance = 1e-4;
  std::optional<Index> load_steps;
  /// [m/s^2]
  Vector gravity;
  std::vector<Rod> rods;
  std::optional<Tracker> tracker;
  std::optional<spline::Transform> camera_from_world;
  std::optional<Reference> reference;

  double duration() const { return static_cast<double>(schedule.steps) * schedule.dt; }
  bool is_live() const { return tracker && tracker->is_live; }
};

config::Keys spline_keys();
/// Refuses those keys of other rods that a spline cannot honour.
void require_honoured(const config::Value& config);

std::unique_ptr<Case> read_spline_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds::splines
