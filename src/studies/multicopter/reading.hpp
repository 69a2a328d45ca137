#pragma once

#include <vector>

#include "math/random.hpp"
#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {

/// What the sensors tell, or its rate.
struct Coordinates {
  /// [rad] The shape s, then the attitude e.
  std::vector<double> angles;
  /// [m] The mean over all sensors.
  Point position;
  /// [rad] The central sensor is rolled about x, pitched about y, then turned about z by this.
  double heading = 0;
};

struct Reading {
  Coordinates value;
  Coordinates rate;

  /// In axes that are turned by the heading.
  Point to_local(const Point& vector) const;
};

Reading read_sensors(const Design& design, Nodes positions, Nodes velocities);

/// [m] The mean over all sensors.
Point sensed_position(const Design& design, Nodes positions);

/// Standard deviations, in SI units.
struct Noise {
  double angle = 0;
  double angular_velocity = 0;
  double position = 0;
  double velocity = 0;
};

/// The key's element is not used.
Reading with_noise(Reading reading, const Noise& noise, int dimensions, RandomKey key);

}  // namespace lissom::multicopter
