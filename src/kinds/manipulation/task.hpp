#pragma once

// The key `task`, and an episode of it as a trajectory. docs/tasks.md describes both.

#include <string>
#include <string_view>
#include <vector>

#include "job/kind.hpp"
#include "job/report.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {

/// A map, for which the name of a built-in task or a file may stand. Once resolved it is always a
/// map. `own` are further members, which read_task() ignores.
config::Key task_key(const config::Keys& own = {});

/// `optimizer` is for read_failure().
manipulation::Task read_task(const config::Value& key, std::string_view optimizer,
                             std::vector<std::string>& warnings);

/// The sets and fields of kind rod.
void outline_task(const manipulation::Task& task, Outline& outline);
void report_task_constants(const manipulation::Task& task, Report& report);
/// The fields, the series of bodies, and the series gripper_position, gripper_quaternion and
/// joint_angles. Actions and rewards are left to the caller.
void report_task_frame(const manipulation::Task& task, const manipulation::Snapshot& now,
                       Precision precision, Report& report);

}  // namespace lissom::kinds::tasks
