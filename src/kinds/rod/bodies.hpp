#pragma once

// The floor and the rigid bodies.

#include <vector>

#include "kinds/rod/output.hpp"
#include "kinds/rod/walk.hpp"

namespace lissom::kinds::rods {

config::Keys body_keys();

/// Needs the rods. Returns the drives of the driven bodies, which go after those of the handles.
std::vector<Drive> read_bodies(const config::Value& config, const WalkSetting& setting,
                               RodCase& into);

/// The signed distance to the floor or the nearest fixed body [m].
double distance_to_fixed(const rigid::Model& model, const Vec3<double>& point);

void add_body_parameters(const config::Value& config, RodCase& into);

void outline_bodies(RodCase& into);
void report_body_constants(const RodCase& from, Report& report);
void report_body_frame(const Moment& now, Report& report);

}  // namespace lissom::kinds::rods
