#pragma once

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

/// Makes a closed mesh enclose `wanted`, as it did before coarser faces cut across its curves. The
/// vertices of curved areas move along their normals, and flat areas stay. Returns false, and
/// changes nothing, if they would move by more than a tenth of the mean edge.
bool restore_volume(TriangleMesh& mesh, double wanted);

}  // namespace lissom::geometry
