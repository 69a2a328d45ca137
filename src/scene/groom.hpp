#pragma once

// The list `rods` for a kind that takes many curves as they come, flawed ones among them.

#include <string>
#include <vector>

#include "scene/rods.hpp"

namespace lissom::scene {

struct Groom {
  /// At least one.
  std::vector<DrawnRod> rods;
  /// The names of the curves with fewer than two distinct points.
  std::vector<std::string> skipped;
};

/// As read_rods(), but a curve without length is skipped, and one that folds back is kept.
Groom read_groom(const config::Value& rods, const CaseContext& context);

}  // namespace lissom::scene
