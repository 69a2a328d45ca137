#pragma once

#include <memory>
#include <string>
#include <vector>

#include "job/kind.hpp"
#include "job/schedule.hpp"
#include "kinds/rod/drive.hpp"
#include "kinds/rod/loss.hpp"
#include "kinds/rod/parameters.hpp"
#include "scene/coupled_scene.hpp"

namespace lissom::kinds::rods {

enum class Method : unsigned char { symplectic, implicit, equilibrium };

struct RodCase : Case, scene::CoupledScene {
  Precision precision = Precision::float64;
  Method method = Method::symplectic;
  /// One for each of the model's controls.
  std::vector<Drive> drives;
  Schedule schedule;
  /// The steps for which a control is kept. It divides those between regular frames.
  int stride = 1;
  /// The increments of a static case.
  Index load_steps = 1;
  /// [s] Of explicit steps at the start.
  double step_limit = 0;
  /// Empty without `gradient`.
  Loss loss;
  /// Empty without derivatives.
  std::vector<Parameter> parameters;

  bool is_static() const { return method == Method::equilibrium; }
  /// [s]
  double duration() const { return static_cast<double>(schedule.steps) * schedule.dt; }
  /// The first step after `step` at which an explicit case is looked at: a frame, or one soon
  /// enough that signals and a divergence are noticed.
  Index next_stop(Index step) const;
  /// The numbers of the drives in one role.
  std::vector<int> drives_that(Drive::Role role) const;
  /// "vertex 3 of rods.0, at [0.1, 0, 0]", by its place in `positions`.
  std::string vertex_text(int vertex, const std::vector<Vec3<double>>& positions) const;
};

config::Keys rod_keys();
/// With `has_derivatives` it has its parameters, and room for a record in its outline.
std::unique_ptr<RodCase> read_rod_case(const config::Value& config, const CaseContext& context,
                                       bool has_derivatives);

}  // namespace lissom::kinds::rods
