#pragma once

#include "store/hdf5.hpp"

namespace lissom::store {

constexpr const char* vtk_group = "VTKHDF";

/// Describes the case at the root of a file as a VTKHDF UnstructuredGrid in time. Points and fields
/// are views of the case's own arrays, so no frame is stored twice. Sets share one grid, and a
/// field reads NaN on the sets that lack it. The points and vectors of a set in a plane get
/// z = 0. Without frames or points, nothing is added.
void add_vtk_view(const h5::Handle& file);

}  // namespace lissom::store
