#pragma once

#include "config/value.hpp"
#include "scene/dimensions.hpp"
#include "solvers/fem/model.hpp"

namespace lissom::kinds {

/// Adds gravity, drag, loads, springs and the floor to a model that has its mesh.
void read_body_forces(const config::Value& config, scene::Dimensions& dimensions,
                      fem::Model& model);

}  // namespace lissom::kinds
