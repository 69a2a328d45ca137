#pragma once

#include <string>

#include "job/kind.hpp"
#include "math/random.hpp"
#include "scene/vectors.hpp"
#include "solvers/vortex/region.hpp"

namespace lissom::kinds {

using scene::read_direction;
using scene::read_vector;

/// A map that holds one of box, ball, cylinder and torus.
config::Key region_key(std::string name, std::string about);
vortex::Region read_region(const config::Value& region);

/// Names a random stream after the place of `owner` in the config.
RandomKey random_key_of(const config::Value& owner, const CaseContext& context);

}  // namespace lissom::kinds
