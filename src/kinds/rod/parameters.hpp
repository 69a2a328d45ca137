#pragma once

// The chain rule from the solver's materials to the keys of a config.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "scene/rods.hpp"
#include "solvers/coupled/model.hpp"

namespace lissom::kinds::rods {

/// One number of a config.
struct Parameter {
  /// "rods.0.material.density".
  std::string path;
  /// Of a loss by it, from those by the materials.
  std::function<double(const coupled::Materials&)> derivative;
  /// False at a zero where the steps give no slope, as of friction under its square root.
  bool has_slope = true;
};

/// Each number under `material` and `section`. The model has the rods as they are drawn.
std::vector<Parameter> rod_parameters(std::span<const scene::DrawnRod> drawn,
                                      const rod::Model& model);

}  // namespace lissom::kinds::rods
