#pragma once

#include <vector>

#include "job/report.hpp"
#include "kinds/fem/case.hpp"
#include "solvers/fem/measures.hpp"

namespace lissom::kinds {

/// Of one frame.
struct BodySummary {
  fem::Totals totals;
  /// [Pa]
  double max_von_mises = 0;
  /// [m]
  double max_displacement = 0;
  /// The displacement at each probe [m].
  std::vector<Vec3<double>> probes;
};

void report_body_constants(const FemCase& body, Report& report);
BodySummary report_body_frame(const FemCase& body, const fem::BodyState& state, Report& report);
void report_body_metrics(const FemCase& body, const BodySummary& last, const fem::Effort& effort,
                         Report& report);

}  // namespace lissom::kinds
