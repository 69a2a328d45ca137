#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "job/kind.hpp"
#include "kinds/fem/probes.hpp"
#include "solvers/fem/model.hpp"

namespace lissom::kinds {

struct FemCase : Case {
  Precision precision = Precision::float64;
  fem::Model model;
  /// At the start [m/s], and about the centre of mass [rad/s].
  Vec3<double> velocity;
  Vec3<double> spin;
  std::vector<BodyProbe> probes;
  /// The increments of a static case.
  Index load_steps = 1;
  /// Of an explicit case.
  std::optional<fem::StableStep> stable;
  /// [s] Beyond it explicit steps diverge.
  double step_limit = std::numeric_limits<double>::infinity();
  /// Between regular frames: a time [s], or where that is zero, steps.
  double frame_interval = 0;
  Index frame_steps = 1;

  const geometry::ElementMesh& mesh() const { return *model.mesh; }
  bool is_static() const { return model.method == fem::Method::equilibrium; }
};

config::Keys fem_keys();
std::unique_ptr<Case> read_fem_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
