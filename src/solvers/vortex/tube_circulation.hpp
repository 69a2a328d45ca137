#pragma once

#include <vector>

#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// An estimate of the circulation of the strongest tube [m^2/s], which may be one line or a bundle:
/// all that runs one way through a ball of four core radii, where the segments are densest. Never
/// less than that of the strongest segment. Its cost is linear in the number of segments.
double tube_circulation(const std::vector<Segment>& segments, double core_radius);

}  // namespace lissom::vortex
