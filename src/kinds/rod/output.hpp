#pragma once

#include <vector>

#include "job/report.hpp"
#include "kinds/rod/case.hpp"
#include "solvers/mpm/measures.hpp"
#include "solvers/rod/measures.hpp"

namespace lissom::kinds::rods {

/// A case at one frame.
struct Moment {
  const RodCase& from;
  Index step = 0;
  const coupled::State& state;
  rod::Measures measures = measure(from.model.rods, state.rods, from.model.gravity);
  mpm::Measures soft = measure(from.model.mpm, state.mpm, from.model.gravity);

  double time() const { return static_cast<double>(step) * from.schedule.dt; }
};

/// The metrics of a frame, by name.
using Summary = std::vector<std::pair<const char*, double>>;

void outline_output(RodCase& into);
void report_rod_constants(const RodCase& from, Report& report);
Summary report_rod_frame(const Moment& now, Report& report);

}  // namespace lissom::kinds::rods
