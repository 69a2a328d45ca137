#pragma once

// The sets, fields and constants of a coupled scene. docs/rod.md lists them.

#include <span>

#include "job/kind.hpp"
#include "job/report.hpp"
#include "solvers/coupled/model.hpp"
#include "solvers/mpm/measures.hpp"
#include "solvers/rod/measures.hpp"

namespace lissom::scene {

/// The rigid bodies, and their shapes where the config placed them.
struct Bodies {
  const rigid::Model& model;
  std::span<const geometry::Shape> shapes;
};

void outline_rods(const rod::Model& model, Index grippers, bool is_static, Outline& outline);
void outline_bodies(const Bodies& bodies, Outline& outline);
void outline_soft_bodies(const mpm::Model& model, Outline& outline);

/// With gravity.
void report_rod_constants(const coupled::Model& from, Report& report);
void report_body_constants(const Bodies& bodies, Report& report);
void report_soft_body_constants(const mpm::Model& model, Report& report);

void report_rod_fields(const rod::State& state, const rod::Measures& measures, Precision precision,
                       Report& report);
void report_body_frame(const Bodies& bodies, const rigid::State& state, Precision precision,
                       Report& report);
void report_soft_body_frame(const mpm::State& state, const mpm::Measures& measures,
                            Precision precision, Report& report);

}  // namespace lissom::scene
