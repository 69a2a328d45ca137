#pragma once

#include <vector>

#include "geometry/distance.hpp"

namespace lissom::geometry {

/// Signed distances to a closed mesh at the nodes of `grid`; if that is planar, to the mesh's
/// section at the height of its origin. They are exact up to `reach` [m]. Further off they are
/// lengths of paths from node to node, so up to 13% too large.
std::vector<float> sample_distances(const TriangleMesh& mesh, const DistanceField<double>& grid,
                                    double reach);

}  // namespace lissom::geometry
