#include "scene/motion.hpp"

#include <numbers>

#include "scene/values.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using config::Key;
using config::Value;

constexpr const char* about_motion =
    "A prescribed motion from time zero. Without it the body is still.";
constexpr const char* about_pivot = "At time zero. Otherwise the centre of the body's volume.";

Key swing_key(const Key& axis) {
  using namespace config;
  return map("swing", "Turns about the pivot by amplitude * sin(2 pi t / period).",
             {axis, real("amplitude_deg", "degrees", "Anticlockwise about the axis at first."),
              real("period", "s", "Of one swing there and back.").above(0)})
      .optional()
      .alternative();
}

void read_parts(const Value& motion, Dimensions& dimensions, geometry::Motion& result) {
  result.velocity = read_or_zero(motion, "velocity", dimensions);
  if (motion.has("pivot")) result.pivot = dimensions.read(motion["pivot"]);
  if (motion.has("oscillate")) {
    result.stroke = dimensions.read(motion["oscillate"]["amplitude"]);
    result.stroke_period = motion["oscillate"]["period"].real();
  }
  if (motion.has("spin")) {
    const Value key = motion["spin"];
    const Vec3<double> spin = read_spin(key, dimensions);
    const bool about_z = !key.node().is_list();
    result.rate = about_z ? spin.z : norm(spin);
    if (!about_z && result.rate > 0) result.axis = read_direction(key);
  }
  if (motion.has("swing")) {
    const Value swing = motion["swing"];
    result.axis = read_axis(swing, dimensions);
    result.amplitude = swing["amplitude_deg"].real() * std::numbers::pi / 180;
    result.period = swing["period"].real();
  }
}

}  // namespace

Key motion_key() {
  using namespace config;
  return map("motion", about_motion,
             {vector3("velocity", "m/s", "Of the pivot.").or_default("[0, 0, 0]"),
              vector3("spin", "rad/s", "A steady angular velocity about the pivot.")
                  .optional()
                  .alternative(),
              swing_key(vector3("axis", "1", "Of any length but zero.")),
              vector3("pivot", "m", about_pivot).optional()})
      .optional();
}

Key motion_key_2d3d() {
  using namespace config;
  return map("motion", about_motion,
             {vector("velocity", "m/s", "A steady velocity of the pivot.").optional(),
              map("oscillate", "Shifts the pivot by amplitude * sin(2 pi t / period).",
                  {vector("amplitude", "m", "The shift after a quarter of a period."),
                   real("period", "s", "Of one stroke there and back.").above(0)})
                  .optional(),
              vector3(
                  "spin", "rad/s",
                  "A steady angular velocity about the pivot. One number, as 2D needs, is about z.")
                  .or_number()
                  .optional()
                  .alternative(),
              swing_key(optional_axis_key()), vector("pivot", "m", about_pivot).optional()})
      .optional();
}

geometry::Motion read_motion(const Value& owner, const Vec3<double>& center) {
  Dimensions dimensions;
  return read_motion(owner, center, dimensions);
}

geometry::Motion read_motion(const Value& owner, const Vec3<double>& center,
                             Dimensions& dimensions) {
  geometry::Motion result;
  result.pivot = center;
  if (owner.has("motion")) read_parts(owner["motion"], dimensions, result);
  if (dimensions.count() == 2) result.pivot.z = 0;
  return result;
}

}  // namespace lissom::scene
