#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::scene {

/// The map `prism`: a further alternative of the shape of a rigid body.
config::Key prism_key();

geometry::TriangleMesh read_prism(const config::Value& prism);

}  // namespace lissom::scene
