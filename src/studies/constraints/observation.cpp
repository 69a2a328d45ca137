#include "studies/constraints/observation.hpp"

#include <algorithm>

namespace lissom::constraints {

double damping(const pbf::Forces<double>& forces, double dt) {
  return std::max(0.0, 1 - dt * forces.drag);
}

Points predict(const Observation& observation, double dt) {
  if (!observation.predicted.empty()) return observation.predicted;
  const pbf::Forces<double>& forces = observation.surroundings.forces;
  Points predicted = observation.next;
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!observation.pinned.empty() && observation.pinned[i] != 0) continue;
    const Point& now = observation.now[i];
    Point acceleration = forces.gravity;
    if (forces.central != 0) {
      const Point inwards = forces.center - now;
      const double distance = sqrt(dot_plus(inwards, inwards, forces.softening * forces.softening));
      acceleration = fma(forces.central / distance, inwards, acceleration);
    }
    const Point moved = observation.surroundings.period.shortest(now - observation.before[i]);
    predicted[i] = fma(damping(forces, dt), fma(dt * dt, acceleration, moved), now);
  }
  return predicted;
}

}  // namespace lissom::constraints
