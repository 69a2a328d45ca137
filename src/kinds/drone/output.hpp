#pragma once

#include <optional>
#include <string>

#include "job/report.hpp"
#include "kinds/drone/case.hpp"

namespace lissom::kinds {

/// One drone in the air.
struct Flight {
  const DroneCase* from = nullptr;
  std::unique_ptr<multicopter::Pilot> pilot;
  multicopter::Memory memory;
  multicopter::Score score;
  /// With noise.
  multicopter::Reading reading;
  std::optional<std::string> crash;

  /// [s] That it has survived.
  double time() const { return static_cast<double>(score.totals.steps) * from->substeps.period; }
};

void report_drone_constants(const DroneCase& drone, Report& report);
void report_drone_frame(const Flight& flight, multicopter::Nodes positions,
                        multicopter::Nodes velocities, Report& report);
void report_drone_metrics(const Flight& flight, Report& report);

}  // namespace lissom::kinds
