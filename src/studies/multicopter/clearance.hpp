#pragma once

#include <span>

#include "geometry/distance.hpp"
#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {

/// [m] The least signed distance from any point of the surface to a convex obstacle, of which there
/// is at least one. It is too large by less than a millimetre.
double clearance(std::span<const geometry::BoundaryFace> surface, Nodes nodes,
                 std::span<const geometry::SolidField> obstacles);

}  // namespace lissom::multicopter
