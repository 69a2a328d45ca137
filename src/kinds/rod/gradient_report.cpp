#include <algorithm>
#include <cmath>

#include "kinds/rod/gradient.hpp"
#include "scene/columns.hpp"

namespace lissom::kinds::rods {
namespace {

using Vector = Vec3<double>;

bool all_finite(const std::vector<Vector>& values) {
  return std::ranges::all_of(values, is_finite<double>);
}

bool is_sound(const DriveGradient& by) {
  return all_finite(by.frames) && all_finite(by.turns) && is_finite(by.force + by.torque);
}

void report_grippers(const RodCase& from, const Gradient& gradient, Report& report) {
  const std::vector<int> grippers = from.drives_that(Drive::Role::gripper);
  const Index count = std::ssize(grippers);
  const Index frames = from.schedule.frames();
  if (count == 0) return;
  // An action shifts the path at all later frames.
  std::vector<Vector> actions(frames * count);
  std::vector<Index> owners;
  std::vector<double> times;
  std::vector<Vector> shifts;
  std::vector<Vector> turns;
  for (Index g = 0; g < count; ++g) {
    const DriveGradient& by = gradient.drives[grippers[g]];
    for (Index frame = frames - 2; frame >= 0; --frame) {
      actions[frame * count + g] = actions[(frame + 1) * count + g] + by.frames[frame + 1];
    }
    for (std::size_t w = 1; w < by.shifts.size(); ++w) {
      owners.push_back(g);
      times.push_back((*from.drives[grippers[g]].path.waypoints)[w].time);
      shifts.push_back(by.shifts[w]);
      turns.push_back(by.turns[w]);
    }
  }
  report.constant("gradient/action", "1/m",
                  {store::Scalar::float64, {frames, count, 3}, actions.data()});
  if (owners.empty()) return;
  report.constant("gradient/waypoint_gripper", "1", view_of(owners));
  report.constant("gradient/waypoint_time", "s", view_of(times));
  report.constant("gradient/waypoint_position", "1/m", view_of(shifts));
  report.constant("gradient/waypoint_rotation", "1/rad", view_of(turns));
}

}  // namespace

void report_gradient(const RodCase& from, const Gradient& gradient, Report& report) {
  report.metric("loss", gradient.loss);
  std::string broken;
  for (const Parameter& parameter : from.parameters) {
    const double value =
        parameter.has_slope ? parameter.derivative(gradient.materials) : std::nan("");
    report.metric("gradient." + parameter.path, value);
    if (parameter.has_slope && !std::isfinite(value)) broken = parameter.path;
  }
  const rod::State& start = gradient.start.rods;
  report.constant("gradient/vertex_position", "1/m", view_of(start.positions));
  report.constant("gradient/vertex_velocity", "s/m", view_of(start.velocities));
  report.constant("gradient/edge_spin", "s/rad",
                  view_of(scene::column(start.edges, &rod::EdgeState::spin)));
  if (const auto& bodies = gradient.start.rigid.bodies;
      from.model.rigid.count(rigid::Freedom::free) > 0) {
    using Pose = geometry::Pose<double>;
    report.constant("gradient/body_position", "1/m",
                    view_of(scene::column(bodies, &Pose::position)));
    report.constant("gradient/body_velocity", "s/m",
                    view_of(scene::column(bodies, &Pose::velocity)));
    report.constant("gradient/body_spin", "s/rad", view_of(scene::column(bodies, &Pose::spin)));
  }
  if (const auto& particles = gradient.start.mpm.particles; !particles.empty()) {
    report.constant("gradient/particle_position", "1/m",
                    view_of(scene::column(particles, &mpm::Particle::position)));
    report.constant("gradient/particle_velocity", "s/m",
                    view_of(scene::column(particles, &mpm::Particle::velocity)));
  }
  report_grippers(from, gradient, report);
  if (const std::vector<int> loads = from.drives_that(Drive::Role::load); !loads.empty()) {
    report.constant(
        "gradient/load_force", "1/N",
        view_of(scene::column(loads, [&](int load) { return gradient.drives[load].force; })));
    report.constant(
        "gradient/load_torque", "1/(N m)",
        view_of(scene::column(loads, [&](int load) { return gradient.drives[load].torque; })));
  }
  if (!all_finite(start.positions) || !all_finite(start.velocities)) broken = "the start";
  if (!std::ranges::all_of(gradient.drives, is_sound)) broken = "a gripper or a load";
  if (broken.empty()) return;
  report.warn("the derivative by " + broken +
              " is not finite, as may happen in a chaotic motion; shorten the run, add damping, "
              "or use double precision");
}

}  // namespace lissom::kinds::rods
