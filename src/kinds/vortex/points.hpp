#pragma once

#include <vector>

#include "config/value.hpp"
#include "job/kind.hpp"
#include "job/report.hpp"

namespace lissom::kinds {

/// In 2D, z must be zero, and a table needs no such column.
enum class Dimensions : unsigned char { two, three };

Vec3<double> read_point(const config::Value& point, Dimensions dimensions);

/// From a map that has `points` or `file`.
std::vector<Vec3<double>> read_points(const config::Value& from,
                                      Dimensions dimensions = Dimensions::three);

/// The constant `probes/position`, rounded as the solver rounds it. Nothing if there are no probes.
void report_probe_positions(const std::vector<Vec3<double>>& probes, Precision precision,
                            Report& report);

}  // namespace lissom::kinds
