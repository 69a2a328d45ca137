#pragma once

// What a soft body is made of, for every kind that has one.

#include "config/key.hpp"
#include "config/value.hpp"
#include "scene/dimensions.hpp"
#include "solvers/fem/model.hpp"

namespace lissom::scene {

config::Key material_key();
config::Key materials_key();
config::Key springs_key();

/// Both read from the root of a config, into a model that has its mesh.
void read_materials(const config::Value& config, Dimensions& dimensions, fem::Model& model);
void read_springs(const config::Value& config, Dimensions& dimensions, fem::Model& model);

}  // namespace lissom::scene
