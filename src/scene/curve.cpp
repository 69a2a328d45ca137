#include "scene/curve.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "base/text.hpp"
#include "formats/csv.hpp"

namespace lissom::scene {
namespace {

using config::Value;

Vec3<double> vec3(const Value& value) {
  const auto [x, y, z] = value.vector3();
  return {x, y, z};
}

std::vector<Vec3<double>> read_points(const Value& curve) {
  if (curve.has("from") != curve.has("to")) {
    curve.fail(
        fmt::format("{} has only one of from and to; expected both or neither", curve.path()));
  }
  if (curve.has("from")) return {vec3(curve["from"]), vec3(curve["to"])};
  std::vector<Vec3<double>> points;
  if (curve.has("points")) {
    for (const Value& point : curve["points"].items()) points.push_back(vec3(point));
    return points;
  }
  const std::vector<double> v = formats::read_numbers(curve["file"].file(), {"x", "y", "z"}).values;
  for (std::size_t i = 0; i < v.size(); i += 3) points.push_back({v[i], v[i + 1], v[i + 2]});
  return points;
}

geometry::Bend read_bend(const Value& bend, bool closed) {
  const double waves = bend["waves"].real();
  if (closed && waves != std::floor(waves)) {
    bend["waves"].refuse("a whole number, since the curve is closed");
  }
  return {.amplitude = vec3(bend["amplitude"]),
          .waves = waves,
          .phase = bend["phase_deg"].real() * std::numbers::pi / 180};
}

}  // namespace

config::Key curve_key() {
  using namespace config;
  return map(
      "curve", "A straight line, or straight pieces through points.",
      {vector3("from", "m", "The start of a straight line.").alternative(),
       vector3("to", "m", "Its end.").optional(),
       list_of(vector3("points", "m", "The points, in order.")).alternative(),
       file("file", "A table of the points, with the columns x, y and z.").alternative(),
       real("scale", "1", "Multiplies the points' coordinates.").above(0).or_default("1"),
       choice("closed", {"false", "true"}, "Whether it returns from its last point to its first.")
           .or_default("false"),
       map("bend", "Adds amplitude * cos(2 pi waves s + phase), with s from 0 to 1 along it.",
           {vector3("amplitude", "m", "The displacement at a crest."),
            real("waves", "1", "Wavelengths in the whole curve.").above(0).or_default("1"),
            real("phase_deg", "deg", "The phase at its start.").or_default("0")})
           .optional()});
}

geometry::Curve read_curve(const Value& curve) {
  const bool closed = curve["closed"].is("true");
  std::vector<Vec3<double>> points = read_points(curve);
  if (std::ssize(points) < (closed ? 3 : 2)) {
    curve.fail(fmt::format("{} has {}; expected at least {}", curve.path(),
                           counted(std::ssize(points), "point"),
                           closed ? "3, since it is closed" : "2"));
  }
  const double scale = curve["scale"].real();
  for (Vec3<double>& point : points) point = scale * point;

  geometry::Curve result(std::move(points), closed,
                         curve.has("bend") ? read_bend(curve["bend"], closed) : geometry::Bend{});
  if (!std::isnormal(result.length())) {
    curve.fail(fmt::format("{} has length {}; expected a positive, finite length", curve.path(),
                           result.length()));
  }
  return result;
}

}  // namespace lissom::scene
