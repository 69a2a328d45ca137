#pragma once

#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/shape.hpp"

namespace lissom::scene {

/// The map `shape`: a primitive, or a closed mesh from a file.
config::Key shape_key();

/// Adds a note to `warnings` if a mesh had to be turned outwards.
geometry::Shape read_shape(const config::Value& shape, std::vector<std::string>& warnings);

}  // namespace lissom::scene
