#include "scene/curve.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "scene/values.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using config::Value;

void require_both_ends(const Value& curve) {
  if (curve.has("from") != curve.has("to")) {
    curve.fail(
        fmt::format("{} has only one of from and to; expected both or neither", curve.path()));
  }
}

std::vector<Vec3<double>> read_points(const Value& curve) {
  require_both_ends(curve);
  std::vector<Vec3<double>> points = read_listed_points(curve);
  if (!curve.has("file")) return points;
  const std::vector<double> v = formats::read_numbers(curve["file"].file(), {"x", "y", "z"}).values;
  for (std::size_t i = 0; i < v.size(); i += 3) points.push_back({v[i], v[i + 1], v[i + 2]});
  return points;
}

}  // namespace

config::Keys listed_points_keys() {
  using namespace config;
  return {vector3("from", "m", "The start of a straight line.").alternative(),
          vector3("to", "m", "Its end.").optional(),
          list_of(vector3("points", "m", "The points, in order.")).alternative()};
}

std::vector<Vec3<double>> read_listed_points(const Value& curve) {
  if (curve.has("from")) require_both_ends(curve);
  if (curve.has("from")) return {read_vector(curve["from"]), read_vector(curve["to"])};
  std::vector<Vec3<double>> points;
  for (const Value& point : items_of(curve, "points")) points.push_back(read_vector(point));
  return points;
}

config::Key bend_key() {
  using namespace config;
  return map("bend", "Adds amplitude * cos(2 pi waves s + phase), with s from 0 to 1 along it.",
             {vector3("amplitude", "m", "The displacement at a crest."),
              real("waves", "1", "Wavelengths in the whole curve.").above(0).or_default("1"),
              real("phase_deg", "deg", "The phase at its start.").or_default("0")})
      .optional();
}

geometry::Bend read_bend(const Value& curve, bool closed) {
  if (!curve.has("bend")) return {};
  const Value bend = curve["bend"];
  const double waves = bend["waves"].real();
  if (closed && waves != std::floor(waves)) {
    bend["waves"].refuse("a whole number, since the curve is closed");
  }
  return {.amplitude = read_vector(bend["amplitude"]),
          .waves = waves,
          .phase = bend["phase_deg"].real() * std::numbers::pi / 180};
}

config::Key curve_key() {
  using namespace config;
  Keys keys = listed_points_keys();
  keys.insert(
      keys.end(),
      {file("file", "A table of the points, with the columns x, y and z.").alternative(),
       real("scale", "1", "Multiplies the points' coordinates.").above(0).or_default("1"),
       choice("closed", {"false", "true"}, "Whether it returns from its last point to its first.")
           .or_default("false"),
       bend_key()});
  return map("curve", "A straight line, or straight pieces through points.", std::move(keys));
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

  geometry::Curve result(std::move(points), closed, read_bend(curve, closed));
  if (!std::isnormal(result.length())) {
    curve.fail(fmt::format("{} has length {}; expected a positive, finite length", curve.path(),
                           result.length()));
  }
  return result;
}

}  // namespace lissom::scene
