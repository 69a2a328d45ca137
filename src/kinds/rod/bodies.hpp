#pragma once

// The floor and the rigid bodies.

#include <vector>

#include "kinds/rod/case.hpp"
#include "scene/walk.hpp"

namespace lissom::kinds::rods {

/// Needs the rods. Returns the drives of the driven bodies, which go after those of the handles.
std::vector<Drive> read_bodies(const config::Value& config, const scene::WalkSetting& setting,
                               RodCase& into);

/// The signed distance to the floor or the nearest fixed body [m].
double distance_to_fixed(const rigid::Model& model, const Vec3<double>& point);

void add_body_parameters(const config::Value& config, RodCase& into);

}  // namespace lissom::kinds::rods
