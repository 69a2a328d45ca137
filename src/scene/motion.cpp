#include "scene/motion.hpp"

#include <numbers>

#include "scene/vectors.hpp"

namespace lissom::scene {

config::Key motion_key() {
  using namespace config;
  return map("motion", "A prescribed motion from time zero. Without it the body is still.",
             {vector3("velocity", "m/s", "Of the pivot.").or_default("[0, 0, 0]"),
              vector3("spin", "rad/s", "A steady angular velocity about the pivot.")
                  .optional()
                  .alternative(),
              map("swing", "Turns about the pivot by amplitude * sin(2 pi t / period).",
                  {vector3("axis", "1", "Of any length but zero."),
                   real("amplitude_deg", "degrees", "Anticlockwise about the axis at first."),
                   real("period", "s", "Of one swing there and back.").above(0)})
                  .optional()
                  .alternative(),
              vector3("pivot", "m", "At time zero. Otherwise the centre of the body's volume.")
                  .optional()})
      .optional();
}

geometry::Motion read_motion(const config::Value& owner, const Vec3<double>& center) {
  geometry::Motion result;
  result.pivot = center;
  if (!owner.has("motion")) return result;
  const config::Value motion = owner["motion"];
  result.velocity = read_vector(motion["velocity"]);
  if (motion.has("pivot")) result.pivot = read_vector(motion["pivot"]);
  if (motion.has("spin")) {
    result.rate = norm(read_vector(motion["spin"]));
    if (result.rate > 0) result.axis = read_direction(motion["spin"]);
  }
  if (motion.has("swing")) {
    const config::Value swing = motion["swing"];
    result.axis = read_direction(swing["axis"]);
    result.amplitude = swing["amplitude_deg"].real() * std::numbers::pi / 180;
    result.period = swing["period"].real();
  }
  return result;
}

}  // namespace lissom::scene
