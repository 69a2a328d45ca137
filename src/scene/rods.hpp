#pragma once

// The list `rods`, which every kind of rod reads. docs/curves.md describes it.

#include <memory>
#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "solvers/rod/model.hpp"

namespace lissom {
struct CaseContext;
}

namespace lissom::scene {

struct DrawnCurve;
struct RodProperties;

/// One rod as the user gave it, before it is cut into edges. The config must outlive it.
struct DrawnRod {
  /// Its item of the list, which has the kind's own keys too. A file may give an item many rods.
  config::Value key;
  int item = 0;
  /// For messages: "rods.0", or "rods.0 (curve 3)" for one of many.
  std::string name;
  /// See scene/drawn_curves.hpp and scene/rod_properties.hpp.
  std::shared_ptr<const DrawnCurve> curve;
  /// Null unless its rest shape is a curve.
  std::shared_ptr<const DrawnCurve> rest_curve;
  std::shared_ptr<const RodProperties> properties;
};

/// The list `rods`. Each item has a curve, a section, a material, a natural shape, and then `own`.
config::Key rods_key(const config::Keys& own);

/// At least one, in the order of the items and of the curves in their files. Random curves follow
/// the context's seed and sample.
std::vector<DrawnRod> read_rods(const config::Value& rods, const CaseContext& context);

/// For Outline::is_random.
bool has_random_curve(const std::vector<DrawnRod>& rods);

/// Cuts a rod into edges. Refuses what rod::add_rod() cannot take.
rod::RodShape discretize(const DrawnRod& drawn);

}  // namespace lissom::scene
