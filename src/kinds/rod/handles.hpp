#pragma once

// What holds, drives and loads the rods.

#include <span>

#include "kinds/rod/output.hpp"
#include "scene/rods.hpp"
#include "scene/walk.hpp"

namespace lissom::kinds::rods {

/// Adds the handles with their drives and the point masses. All rods must be in the model.
void read_handles(const config::Value& config, std::span<const scene::DrawnRod> drawn,
                  const scene::WalkSetting& setting, RodCase& into);

void report_handle_constants(const RodCase& from, Report& report);
/// The grippers' places and actions, and the reactions.
void report_handle_frame(const Moment& now, Report& report);

}  // namespace lissom::kinds::rods
