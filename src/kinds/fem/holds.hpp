#pragma once

#include <vector>

#include "config/value.hpp"
#include "scene/dimensions.hpp"
#include "solvers/fem/model.hpp"

namespace lissom::kinds {

/// From `fixed` and `driven`. Along each axis a node obeys the last region that holds it there,
/// with the driven ones after the fixed. No node is in two of the holds that this gives.
std::vector<fem::Hold> read_holds(const config::Value& config, const geometry::ElementMesh& mesh,
                                  scene::Dimensions& dimensions);

}  // namespace lissom::kinds
