#pragma once

#include <memory>
#include <string>
#include <vector>

#include "job/kind.hpp"
#include "solvers/pbf/source.hpp"

namespace lissom::kinds {

/// In spacings.
inline constexpr double least_kernel_radius = 1.5;
inline constexpr double most_kernel_radius = 4;
inline constexpr double usual_viscosity = 0.01;

struct PbfCase : Case {
  Precision precision = Precision::float64;
  pbf::Scene scene;
  std::vector<pbf::Source> sources;
  /// [kg/m^3]
  double density = 0;
  Index start_iterations = 0;
  /// The highest that the start of the scene leads one to expect [m/s].
  double speed = 0;
};

config::Keys pbf_keys();
std::unique_ptr<Case> read_pbf_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
