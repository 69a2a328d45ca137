#include <algorithm>
#include <array>
#include <cmath>

#include "kinds/manipulation/task.hpp"
#include "scene/columns.hpp"
#include "scene/coupled_report.hpp"

namespace lissom::kinds::tasks {
namespace {

using manipulation::Gripper;
using manipulation::Hand;
using manipulation::Task;
using scene::column;
using Quaternion = std::array<double, 4>;

/// Of its two quaternions, the one on the side of `near`, which is less than half a turn from it.
Quaternion quaternion_of(const geometry::Rotation<double>& rotation, std::span<const double> near) {
  const auto& [x, y, z] = rotation;
  // Four times the quaternion's outer product with itself.
  const std::array<Quaternion, 4> outer{{{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                                         {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x},
                                         {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                                         {x.y - y.x, x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z}}};
  Quaternion found{};
  double square = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j) found[i] += outer[i][j] * near[j];
    square += found[i] * found[i];
  }
  for (double& part : found) part /= std::sqrt(square);
  return found;
}

template <std::size_t Width>
ArrayView view_of_rows(const std::vector<std::array<double, Width>>& rows) {
  return {store::Scalar::float64, {std::ssize(rows), Index{Width}}, rows.data()};
}

}  // namespace

void outline_task(const Task& task, Outline& outline) {
  scene::outline_rods(task.model.rods, std::ssize(task.grippers), false, outline);
  scene::outline_bodies({task.model.rigid, task.shapes}, outline);
  scene::outline_soft_bodies(task.model.mpm, outline);
}

void report_task_constants(const Task& task, Report& report) {
  scene::report_rod_constants(task.model, report);
  if (!task.pins.empty()) report.constant("holds/vertex", "1", view_of(column(task.pins)));
  const auto constant = [&](const char* name, const char* unit, const auto& value_of) {
    report.constant(name, unit, view_of(column(task.grippers, value_of)));
  };
  constant("grippers/vertex", "1", &Gripper::vertex);
  constant("grippers/holds_edge", "1", &Gripper::holds_edge);
  constant("grippers/base", "m", [](const Gripper& gripper) { return gripper.arm.base; });
  constant("grippers/heading", "rad", [](const Gripper& gripper) { return gripper.arm.heading; });
  scene::report_body_constants({task.model.rigid, task.shapes}, report);
  scene::report_soft_body_constants(task.model.mpm, report);
}

void report_task_frame(const Task& task, const manipulation::Snapshot& now, Precision precision,
                       Report& report) {
  const coupled::Model& model = task.model;
  const coupled::State& state = now.state;
  scene::report_rod_fields(state.rods, measure(model.rods, state.rods, model.gravity), precision,
                           report);
  const auto positions = column(now.hands, [](const Hand& hand) { return hand.now.position; });
  scene::report_field(report, precision, "grippers/position", "m", positions);
  std::vector<Quaternion> quaternions(now.hands.size());
  for (std::size_t g = 0; g < now.hands.size(); ++g) {
    const auto told = hand_numbers(now.hands[g]);
    quaternions[g] = quaternion_of(task.grippers[g].arm.hand(now.hands[g].joints).rotation,
                                   std::span(told).subspan(3));
  }
  report.series("gripper_position", "m", view_of(positions));
  report.series("gripper_quaternion", "1", view_of_rows(quaternions));
  report.series("joint_angles", "rad", view_of_rows(column(now.hands, &Hand::joints)));
  scene::report_body_frame({model.rigid, task.shapes}, state.rigid, precision, report);
  scene::report_soft_body_frame(state.mpm, measure(model.mpm, state.mpm, model.gravity), precision,
                                report);
}

}  // namespace lissom::kinds::tasks
