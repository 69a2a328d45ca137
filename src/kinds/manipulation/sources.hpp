#pragma once

// Actions and policies in files.

#include <string>
#include <vector>

#include "config/value.hpp"
#include "job/report.hpp"
#include "learn/network.hpp"
#include "optimize/environment.hpp"

namespace lissom::kinds::tasks {

/// A row for each of the problem's steps, from a table with the problem's columns, or from the
/// series that `lissom export` writes.
std::vector<double> read_actions(const config::Value& file, const optimize::Problem& problem,
                                 std::vector<std::string>& warnings);

learn::Network read_policy(const config::Value& optimizer, const optimize::Problem& problem,
                           Index seed);
void report_policy(const learn::Network& policy, double step_time, Report& report);

}  // namespace lissom::kinds::tasks
