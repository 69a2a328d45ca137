#pragma once

#include <string>
#include <vector>

#include "job/report.hpp"
#include "kinds/rod/identify/trial.hpp"

namespace lissom::kinds::rods {

/// Where a fit stands.
struct Findings {
  struct Counts {
    Index trials = 0;
    Index failures = 0;
    /// These two are of the best trial.
    Index steps_per_frame = 0;
    Index is_rough = 0;
  };

  identification::Descent descent;
  Counts counts;
  /// Of the best trial, by sighting.
  std::vector<double> misses;
  /// Why the last trial that failed did.
  std::vector<char> failure;
};

/// A row of `history`.
void report_trial(const FitCase& from, const Trial& trial, bool is_best, Report& report);

/// The metrics, the miss at each sighting, and the reasons to doubt the fit.
void report_findings(const FitCase& from, const Findings& findings, Report& report);

}  // namespace lissom::kinds::rods
