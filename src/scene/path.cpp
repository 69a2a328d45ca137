#include "scene/path.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lissom::scene {
namespace {

constexpr Vec3<double> zero;

bool rotates(const geometry::Motion& motion) { return motion.rate != 0 || motion.amplitude != 0; }

Vec3<double> along(const Path& path, double time, Vec3<double> Waypoint::* part) {
  if (!path.waypoints) return {};
  const auto [from, share] = path.leg(time);
  const Vec3<double>& here = (*path.waypoints)[from].*part;
  return share == 0 ? here : here + share * ((*path.waypoints)[from + 1].*part - here);
}

double top_rate(const Path& path, Vec3<double> Waypoint::* part) {
  double most = 0;
  for (std::size_t i = 1; path.waypoints && i < path.waypoints->size(); ++i) {
    const Waypoint& from = (*path.waypoints)[i - 1];
    const Waypoint& to = (*path.waypoints)[i];
    most = std::max(most, norm(to.*part - from.*part) / (to.time - from.time));
  }
  return most;
}

}  // namespace

bool Path::is_straight() const {
  return motion.stroke == zero && motion.amplitude == 0 &&
         (motion.rate == 0 || motion.pivot == start);
}

double Path::top_speed() const {
  return top_rate(*this, &Waypoint::shift) + norm(motion.velocity) +
         2 * std::numbers::pi / motion.stroke_period * norm(motion.stroke) +
         top_spin() * norm(start - motion.pivot);
}

double Path::top_spin() const {
  return top_rate(*this, &Waypoint::turn) + std::abs(motion.rate) +
         2 * std::numbers::pi / motion.period * std::abs(motion.amplitude);
}

Leg Path::leg(double time) const {
  const auto next = std::ranges::upper_bound(*waypoints, time, {}, &Waypoint::time);
  const auto last = next - 1;
  return {.from = static_cast<std::size_t>(last - waypoints->begin()),
          .share = next == waypoints->end() ? 0 : (time - last->time) / (next->time - last->time)};
}

Vec3<double> Path::position(double time) const {
  Vec3<double> shift = along(*this, time, &Waypoint::shift) + time * motion.velocity;
  if (motion.stroke != zero) {
    shift += std::sin(2 * std::numbers::pi / motion.stroke_period * time) * motion.stroke;
  }
  if (rotates(motion) && motion.pivot != start) {
    const Vec3<double> arm = start - motion.pivot;
    shift += geometry::rotation_by(motion.turn(time)).apply(arm) - arm;
  }
  return start + shift;
}

Vec3<double> Path::turn(double time) const {
  if (motion.amplitude != 0) return motion.turn(time);
  return motion.rate != 0 ? motion.rate * time * motion.axis : along(*this, time, &Waypoint::turn);
}

}  // namespace lissom::scene
