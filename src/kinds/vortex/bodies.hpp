#pragma once

#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "job/kind.hpp"
#include "job/report.hpp"
#include "solvers/vortex/bodies/body.hpp"

namespace lissom::kinds {

/// The optional list `bodies`.
config::Key bodies_key();

/// Takes the whole config, and gives none if it has no `bodies`. Adds its notes to the warnings.
std::vector<vortex::Body> read_bodies(const config::Value& config, Outline& outline);

/// Stores the bodies' surfaces as they are at time zero. Stores nothing if there is no body.
void report_body_constants(const std::vector<vortex::Body>& bodies, Report& report);

/// Stores the series that place those surfaces at a frame's time, and the result of
/// Boundaries::wall_residuals. Stores nothing if there is no body.
void report_body_frame(const std::vector<vortex::Body>& bodies, double time,
                       const std::vector<double>& wall_residuals, Report& report);

}  // namespace lissom::kinds
