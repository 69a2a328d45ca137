#include "kinds/pbf/scales.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lissom::kinds {
namespace {

using geometry::Bounds;
using Point = Vec3<double>;

Point absolute(const Point& v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

double farthest(const Bounds& box, const Point& from) {
  return norm(absolute(box.center() - from) + 0.5 * (box.high - box.low));
}

/// The most of dot(direction, point) in a box.
double support(const Bounds& box, const Point& direction) {
  return dot(direction, box.center()) + dot(absolute(direction), box.high - box.low) / 2;
}

double top_speed(const geometry::Motion& motion, const Bounds& body) {
  constexpr double turn = 2 * std::numbers::pi;
  const double rate = std::abs(motion.rate) + turn * std::abs(motion.amplitude) / motion.period;
  return norm(motion.velocity) + turn * norm(motion.stroke) / motion.stroke_period +
         rate * farthest(body, motion.pivot);
}

double top_speed(const pbf::Source& source) {
  double speed = norm(source.velocity);
  for (const Point& own : source.velocities) speed = std::max(speed, norm(own + source.velocity));
  return speed + norm(source.spin) * source.bounds.diagonal() / 2;
}

}  // namespace

Scales find_scales(const PbfCase& from) {
  const pbf::Scene& scene = from.scene;
  Scales scales{.fluid = from.sources.front().bounds};
  double fluid_speed = 0;
  for (const pbf::Source& source : from.sources) {
    scales.fluid.include(source.bounds.low);
    scales.fluid.include(source.bounds.high);
    fluid_speed = std::max(fluid_speed, top_speed(source));
  }
  Bounds room = scene.tank ? scene.tank->box : scales.fluid;
  double solid_speed = scene.tank ? top_speed(scene.tank->motion, room) : 0;
  for (const auto& [solid, motion] : scene.obstacles) {
    solid_speed = std::max(solid_speed, top_speed(motion, solid.bounds));
    if (scene.tank) continue;
    room.include(solid.bounds.low);
    room.include(solid.bounds.high);
  }

  const pbf::Forces<double>& forces = scene.forces;
  const double fall = support(room, forces.gravity) + support(scales.fluid, -1.0 * forces.gravity) +
                      std::abs(forces.central) * farthest(scales.fluid, forces.center);
  scales.speed = std::sqrt(fluid_speed * fluid_speed + 2 * std::max(fall, 0.0)) + solid_speed;
  scales.acceleration = norm(forces.gravity) + std::abs(forces.central);
  if (scales.acceleration == 0) {
    scales.acceleration =
        scales.speed * scales.speed / std::max(scales.fluid.diagonal(), scene.spacing);
  }
  return scales;
}

}  // namespace lissom::kinds
