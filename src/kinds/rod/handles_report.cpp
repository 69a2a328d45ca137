#include <map>

#include "kinds/rod/handles.hpp"
#include "scene/columns.hpp"

namespace lissom::kinds::rods {
namespace {

using Role = Drive::Role;
using Vector = Vec3<double>;

/// Of the step that led to the frame.
rod::Control last_control(const Moment& now, int drive) {
  const double dt = now.from.schedule.dt;
  rod::Control control = now.from.drives[drive].control(std::max(now.time() - dt, 0.0),
                                                        now.step == 0 ? dt : now.time());
  if (now.step == 0 && now.from.is_static()) control.force = control.torque = {};
  return control;
}

/// What the handles of one role must give to balance the rod, the loads and the weight there.
void report_reactions(const Moment& now, const std::vector<int>& handles, const std::string& name,
                      Report& report) {
  const coupled::Model& model = now.from.model;
  const rod::Measures& m = now.measures;
  std::map<int, Vector> loads;
  for (const int load : now.from.drives_that(Role::load)) {
    loads[model.rods.handles[load].vertex] += last_control(now, load).force;
  }
  const std::vector<double> masses = rod::masses_of(model.rods);
  const bool has_weight = now.step > 0 || !now.from.is_static();
  std::vector<Vector> forces;
  std::vector<Vector> torques;
  for (const int number : handles) {
    const auto [v, clamp, takes_torque] = model.rods.handles[number];
    const Vector weight = has_weight ? masses[v] * model.gravity : Vector{};
    const bool grips = last_control(now, number).grip != 0;
    forces.push_back(grips ? Vector{} - (m.forces[v] + weight + loads[v]) : Vector{});
    torques.push_back(clamp >= 0 ? Vector{} - m.clamp_torques[clamp] : Vector{});
  }
  report.series(name + "_force", "N", view_of(forces));
  report.series(name + "_torque", "N m", view_of(torques));
}

void report_grippers(const Moment& now, const std::vector<int>& grippers, Report& report) {
  const Schedule& schedule = now.from.schedule;
  const double time = now.time();
  const double next =
      static_cast<double>(std::min(now.step + schedule.every, schedule.steps)) * schedule.dt;
  const auto each = [&](const auto& value_of) {
    return scene::column(grippers,
                         [&](int number) { return value_of(now.from.drives[number].path); });
  };
  scene::report_field(report, now.from.precision, "grippers/position", "m",
                      each([&](const scene::Path& path) { return path.position(time); }));
  report.series("action", "m", view_of(each([&](const scene::Path& path) {
                  return path.position(next) - path.position(time);
                })));
  report.series(
      "action_rotation", "rad",
      view_of(each([&](const scene::Path& path) { return path.turn(next) - path.turn(time); })));
  report_reactions(now, grippers, "gripper", report);
}

}  // namespace

void report_handle_constants(const RodCase& from, Report& report) {
  const std::vector<rod::Handle>& handles = from.model.rods.handles;
  for (const auto& [role, set] :
       {std::pair{Role::hold, "holds/"}, {Role::gripper, "grippers/"}, {Role::load, "loads/"}}) {
    const std::vector<int> numbers = from.drives_that(role);
    if (numbers.empty()) continue;
    const auto constant = [&, set = set](const char* name, const char* unit, const auto& value_of) {
      report.constant(std::string(set) + name, unit, view_of(scene::column(numbers, value_of)));
    };
    const auto of_drive = [&](auto member) {
      return [&from, member](int number) { return from.drives[number].*member; };
    };
    constant("vertex", "1", [&](int number) { return handles[number].vertex; });
    if (role != Role::load) {
      constant("clamped", "1", [&](int number) { return handles[number].clamp >= 0; });
      if (role == Role::gripper) constant("release", "s", of_drive(&Drive::end));
      continue;
    }
    constant("force", "N", of_drive(&Drive::force));
    constant("torque", "N m", of_drive(&Drive::torque));
    constant("start", "s", of_drive(&Drive::start));
    constant("ramp", "s", of_drive(&Drive::ramp));
    constant("end", "s", of_drive(&Drive::end));
  }
}

void report_handle_frame(const Moment& now, Report& report) {
  if (const std::vector<int> holds = now.from.drives_that(Role::hold); !holds.empty()) {
    report_reactions(now, holds, "hold", report);
  }
  if (const std::vector<int> grippers = now.from.drives_that(Role::gripper); !grippers.empty()) {
    report_grippers(now, grippers, report);
  }
}

}  // namespace lissom::kinds::rods
