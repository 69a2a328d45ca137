#include "kinds/vortex/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "formats/csv.hpp"

namespace lissom::kinds {

Vec3<double> read_point(const config::Value& point, Dimensions dimensions) {
  const auto [x, y, z] = point.vector3();
  if (dimensions == Dimensions::three) return {x, y, z};
  if (z != 0) point.fail(fmt::format("{} has z = {:g}; expected 0 in 2D", point.path(), z));
  return {x, y, 0};
}

std::vector<Vec3<double>> read_points(const config::Value& from, Dimensions dimensions) {
  std::vector<Vec3<double>> result;
  if (from.has("points")) {
    for (const config::Value& point : from["points"].items()) {
      result.push_back(read_point(point, dimensions));
    }
    return result;
  }
  const bool has_z = dimensions == Dimensions::three;
  std::vector<std::string> columns{"x", "y"};
  if (has_z) columns.emplace_back("z");
  const std::vector<double> v = formats::read_numbers(from["file"].file(), columns).values;
  for (std::size_t i = 0; i < v.size(); i += columns.size()) {
    result.push_back({v[i], v[i + 1], has_z ? v[i + 2] : 0});
  }
  return result;
}

void report_probe_positions(const std::vector<Vec3<double>>& probes, Precision precision,
                            Report& report) {
  if (probes.empty()) return;
  ArrayView positions = view_of(probes);
  std::vector<Vec3<float>> rounded;
  if (precision == Precision::float32) {
    rounded.resize(probes.size());
    std::ranges::transform(probes, rounded.begin(), vec_cast<float, double>);
    positions = view_of(rounded);
  }
  report.constant("probes/position", "m", positions);
}

}  // namespace lissom::kinds
