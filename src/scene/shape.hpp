#pragma once

#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/shape.hpp"
#include "scene/dimensions.hpp"

namespace lissom::scene {

/// The map `shape`: a primitive, or a closed mesh from a file.
config::Key shape_key();
/// The same for a kind that is 2D or 3D by the length of its vectors.
config::Key shape_key_2d3d();

/// Adds a note to `warnings` if a mesh had to be turned outwards.
geometry::Shape read_shape(const config::Value& shape, std::vector<std::string>& warnings);
/// In 2D a primitive has its centre at z = 0, and a box no depth.
geometry::Shape read_shape(const config::Value& shape, Dimensions& dimensions,
                           std::vector<std::string>& warnings);

}  // namespace lissom::scene
