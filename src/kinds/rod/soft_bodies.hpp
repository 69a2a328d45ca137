#pragma once

// Bodies of material points: elastic, elastoplastic or fluid.

#include "kinds/rod/output.hpp"

namespace lissom::kinds::rods {

config::Key soft_bodies_key();

void read_soft_bodies(const config::Value& config, RodCase& into);
/// Refuses one that starts inside the floor or a rigid body.
void check_soft_bodies(const config::Value& config, const RodCase& from);

void add_soft_body_parameters(const config::Value& config, RodCase& into);

void outline_soft_bodies(RodCase& into);
void report_soft_body_constants(const RodCase& from, Report& report);
void report_soft_body_frame(const Moment& now, Report& report);

}  // namespace lissom::kinds::rods
