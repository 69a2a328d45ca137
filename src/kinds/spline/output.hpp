#pragma once

#include "job/report.hpp"
#include "kinds/spline/motion.hpp"
#include "solvers/spline/measures.hpp"

namespace lissom::kinds::splines {

/// All rods at one instant, one after another.
struct Snapshot {
  std::vector<spline::Cut> vertices;
  /// By vertex [Pa].
  std::vector<double> stresses;
  spline::Totals totals;
  /// The last vertex of rod 0.
  Vector tip;
  double max_displacement = 0;
  double max_tension = -HUGE_VAL;
  double max_strain = 0;
  double max_curvature = 0;
  double max_bending_moment = 0;
  double max_von_mises = 0;
  /// Where the tracker is, and how it holds.
  Vector tracker;
  Grip grip;
};

Snapshot take_snapshot(const SplineCase& from, std::span<const RodMotion> rods);

void outline_output(SplineCase& into);
void report_spline_constants(const SplineCase& from, Report& report);
void report_spline_frame(const SplineCase& from, std::span<const RodMotion> rods,
                         const Snapshot& now, Report& report);
/// Those of the last frame, and of the case itself.
void report_spline_metrics(const SplineCase& from, const Snapshot& now, Report& report);

/// One line of JSON for a front end, with its line end.
std::string state_line(const SplineCase& from, Index frame, double time, const Snapshot& now);

}  // namespace lissom::kinds::splines
