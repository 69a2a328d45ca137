#pragma once

#include <span>
#include <vector>

#include "base/index.hpp"
#include "scene/path.hpp"
#include "scene/rod_handles.hpp"
#include "solvers/rod/model.hpp"

namespace lissom::kinds::rods {

/// What a handle or a driven body does over the whole run.
struct Drive : scene::Timing {
  enum class Role : unsigned char { hold, gripper, load, body };

  Role role = Role::hold;
  /// Of a load, only the start counts.
  scene::Path path;
  /// Of a load at its full size: [N] and [N m].
  Vec3<double> force;
  Vec3<double> torque;

  rod::Control control(double from, double to) const;
};

/// Steps that are taken in one call: `intervals` runs of `stride` steps, with a control for each.
struct Stretch {
  Index first_step = 0;
  Index intervals = 0;
  int stride = 1;

  Index step_after(Index count) const { return first_step + count * stride; }
  Index last_step() const { return step_after(intervals); }
};

/// Interval by interval, and within one drive by drive. They follow from step numbers alone.
void fill_controls(std::span<const Drive> drives, const Stretch& steps, double dt,
                   std::vector<rod::Control>& controls);

}  // namespace lissom::kinds::rods
