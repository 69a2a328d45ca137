#include "kinds/rod/drive.hpp"

namespace lissom::kinds::rods {

rod::Control Drive::control(double from, double to) const {
  rod::Control result;
  if (role == Role::load) {
    const double share = load_share(from, to);
    result.position = path.start;
    result.force = share * force;
    result.torque = share * torque;
    return result;
  }
  result.position = path.position(to);
  result.grip = (from + to) / 2 < end ? 1 : 0;
  if (path.turns) result.spin = (path.turn(to) - path.turn(from)) / (to - from);
  return result;
}

void fill_controls(std::span<const Drive> drives, const Stretch& steps, double dt,
                   std::vector<rod::Control>& controls) {
  controls.resize(steps.intervals * drives.size());
  auto next = controls.begin();
  for (Index interval = 0; interval < steps.intervals; ++interval) {
    const double from = static_cast<double>(steps.step_after(interval)) * dt;
    const double to = static_cast<double>(steps.step_after(interval + 1)) * dt;
    for (const Drive& drive : drives) *next++ = drive.control(from, to);
  }
}

}  // namespace lissom::kinds::rods
