#include "kinds/vortex/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/csv.hpp"

namespace lissom::kinds {
namespace {

using config::Value;

/// Fewer targets than this do not repay a rank's share of the exchange.
constexpr Index least_targets_per_rank = 16;

Vec3<double> vec3(const Value& value) {
  const auto [x, y, z] = value.vector3();
  return {x, y, z};
}

VortexCase::Ring read_ring(const Value& ring) {
  const Vec3<double> axis = vec3(ring["axis"]);
  if (axis == Vec3<double>{}) {
    ring["axis"].fail(fmt::format("{} is zero; expected a direction", ring["axis"].path()));
  }
  return {.center = vec3(ring["center"]),
          .axis = axis,
          .radius = ring["radius"].real(),
          .circulation = ring["circulation"].real(),
          .segments = ring["segments"].integer()};
}

std::vector<vortex::Segment> read_segments(const Value& segments) {
  const std::vector<std::string> columns{"x0", "y0", "z0", "x1", "y1", "z1", "circulation"};
  const std::vector<double> v = formats::read_numbers(segments["file"].file(), columns).values;
  std::vector<vortex::Segment> result;
  result.reserve(v.size() / columns.size());
  for (std::size_t i = 0; i < v.size(); i += columns.size()) {
    result.push_back({{v[i], v[i + 1], v[i + 2]}, {v[i + 3], v[i + 4], v[i + 5]}, v[i + 6]});
  }
  return result;
}

std::vector<Vec3<double>> read_probes(const Value& probes) {
  std::vector<Vec3<double>> result;
  if (probes.has("points")) {
    for (const Value& point : probes["points"].items()) result.push_back(vec3(point));
    return result;
  }
  const std::vector<double> v =
      formats::read_numbers(probes["file"].file(), {"x", "y", "z"}).values;
  for (std::size_t i = 0; i < v.size(); i += 3) result.push_back({v[i], v[i + 1], v[i + 2]});
  return result;
}

/// The kernel subtracts the square of a segment's length from a number that is only a little
/// larger near it, so rounding errors there grow as the square of length over core.
void warn_of_long_segments(VortexCase& scene) {
  double longest = 0;
  for (const VortexCase::Ring& ring : scene.rings) {
    longest = std::max(
        longest, 2 * ring.radius * std::sin(std::numbers::pi / static_cast<double>(ring.segments)));
  }
  for (const vortex::Segment& segment : scene.scene.segments) {
    longest = std::max(longest, norm(segment.end - segment.start));
  }
  const bool single = scene.precision == Precision::float32;
  const double limit = single ? 10 : 1e5;
  if (scene.scene.kernel == vortex::Kernel::thesis || longest <= limit * scene.scene.core_radius)
    return;
  scene.outline.warnings.push_back(fmt::format(
      "some segments are over {:g} times as long as core_radius, so velocities near them lose "
      "digits; split them{}",
      limit, single ? ", or use double precision" : ""));
}

}  // namespace

std::unique_ptr<Case> read_vortex_case(const Value& config, const CaseContext& context) {
  auto result = std::make_unique<VortexCase>();
  vortex::Scene& scene = result->scene;
  result->precision = context.precision;
  scene.core_radius = config["core_radius"].real();
  scene.kernel =
      config["kernel"].is("thesis") ? vortex::Kernel::thesis : vortex::Kernel::rosenhead_moore;
  scene.freestream = vec3(config["freestream"]);
  if (config.has("segments")) scene.segments = read_segments(config["segments"]);
  if (config.has("probes")) scene.probes = read_probes(config["probes"]);

  Index segments = std::ssize(scene.segments);
  if (config.has("rings")) {
    for (const Value& ring : config["rings"].items()) {
      segments += result->rings.emplace_back(read_ring(ring)).segments;
    }
  }
  if (segments == 0) config.fail("the scene has no segments; expected rings or segments");

  const Index probes = std::ssize(scene.probes);
  Outline& outline = result->outline;
  outline.sets = {{.name = "segments", .cell = "line", .points = {"start", "end"}},
                  {.name = "probes", .cell = "vertex", .points = {"position"}}};
  outline.fields = {{"segments/start", 3 * segments},
                    {"segments/end", 3 * segments},
                    {"segments/circulation", segments}};
  if (probes > 0) outline.fields.push_back({"probes/velocity", 3 * probes});
  outline.max_ranks =
      static_cast<int>(std::clamp<Index>((segments + probes) / least_targets_per_rank, 1, 1 << 24));
  warn_of_long_segments(*result);
  return result;
}

}  // namespace lissom::kinds
