#include "geometry/motion.hpp"

#include <cmath>
#include <numbers>

namespace lissom::geometry {

Rotation<double> rotation_by(const Vec3<double>& turn) {
  const double angle = norm(turn);
  if (angle == 0) return {};
  const Vec3<double> axis = turn / angle;
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const auto turned = [&](const Vec3<double>& v) {
    return cosine * v + sine * cross(axis, v) + (1 - cosine) * dot(axis, v) * axis;
  };
  return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

bool Motion::is_still() const {
  const Vec3<double> zero;
  return velocity == zero && stroke == zero && rate == 0 && amplitude == 0;
}

Vec3<double> Motion::turn(double time) const {
  return (rate * time + amplitude * std::sin(2 * std::numbers::pi / period * time)) * axis;
}

Pose<double> Motion::pose(double time) const {
  const double frequency = 2 * std::numbers::pi / period;
  const double beat = 2 * std::numbers::pi / stroke_period;
  return {.position = pivot + time * velocity + std::sin(beat * time) * stroke,
          .rotation = rotation_by(turn(time)),
          .velocity = velocity + beat * std::cos(beat * time) * stroke,
          .spin = (rate + amplitude * frequency * std::cos(frequency * time)) * axis};
}

}  // namespace lissom::geometry
