#pragma once

#include "kinds/pbf/case.hpp"

namespace lissom::kinds {

/// Puts the model that the key `constraint` names into a scene that has its spacing and projection,
/// with the model's dimensions and radius. `dimensions` is what other keys have told, or 0. Refuses
/// the keys that the model leaves no room for.
void take_constraint(const config::Value& config, int dimensions, PbfCase& into);

}  // namespace lissom::kinds
