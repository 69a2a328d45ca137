#pragma once

// What decides the thrust. docs/multicopter.md has the equations.

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "learn/network.hpp"
#include "studies/multicopter/mission.hpp"
#include "studies/multicopter/reading.hpp"

namespace lissom::multicopter {

/// All that a pilot carries from step to step. Each uses the members that it needs.
struct Memory {
  /// [N] What the rotors give in the coming step.
  std::vector<double> thrust;
  /// The last linearisation: u = base_thrust - gain (x - base_state).
  std::vector<double> base_thrust;
  std::vector<double> base_state;
  std::vector<double> gain;
  struct Numbers {
    /// [m s] Of the position's error.
    Point integral;
    /// [rad s] Of a commanded attitude's.
    std::array<double, 2> tilt_integral{};
    Index riccati_failures = 0;
    /// The step at which random thrust is drawn again.
    Index next_draw = 0;
  } numbers;
};

class Pilot {
 public:
  Pilot() = default;
  Pilot(const Pilot&) = delete;
  Pilot& operator=(const Pilot&) = delete;
  virtual ~Pilot() = default;

  /// Sets the memory's thrust, for each step in turn from 0. Only the geometry-updating baseline
  /// looks at the nodes.
  virtual void steer(Index step, const Reading& reading, Nodes nodes, Memory& memory) = 0;
};

/// Random thrust, for training data.
struct Excitation {
  /// [N] By rotor. Each thrust is uniform within the amplitude of its mean, and then clipped.
  std::vector<double> mean;
  double amplitude = 0;
  /// [s] A draw is held for a time that is uniform between these.
  double shortest = 0;
  double longest = 0;
};

/// Of the Riccati equation.
enum class Time : unsigned char { continuous, discrete };

struct Tuning {
  /// [s] The control step.
  double period = 0.01;
  /// The diagonal of Q for shape, attitude and position, that for their rates, and that of R.
  std::array<double, 3> weights{1, 1, 1};
  std::array<double, 3> rate_weights{0.01, 0.1, 1};
  double thrust_weight = 1;
  /// [m] The greatest error of position that is fed back.
  double reach = 1;
  /// Steps between linearisations.
  Index every = 10;
  double kp = 0.1;
  /// [s]
  double kd = 0;
  /// [1/s]
  double ki = 0.3;
  /// [s] In which the trim changes from one goal's to the next.
  double transition = 2;
  /// Of the relinearising gain. A continuous one ignores that thrust is held for a step, and can
  /// drive fast modes unstable.
  Time time = Time::discrete;
};

/// d, g and h of the paper, in that order.
struct Networks {
  std::array<learn::Network, 3> networks;
  /// Whether one gives the next rates, as in the paper, and not the accelerations.
  std::array<bool, 3> gives_next{};
};

/// A goal that the controller's model says cannot be flown.
class GoalRefused : public std::runtime_error {
 public:
  GoalRefused(std::size_t which, const std::string& reason)
      : std::runtime_error(reason), goal(which) {}

  std::size_t goal;
};

// The design and the goals must outlive a pilot. Those with networks may throw a GoalRefused.

/// The key's step and element are not used.
std::unique_ptr<Pilot> random_pilot(const Design& design, Excitation excitation, double period,
                                    RandomKey key);
std::unique_ptr<Pilot> trim_pilot(const Design& design, const Goals& goals, const Tuning& tuning,
                                  const Networks& networks);
std::unique_ptr<Pilot> relinearising_pilot(const Design& design, const Goals& goals,
                                           const Tuning& tuning, const Networks& networks);
/// The baselines: the trim controller for a rigid body, in the shape at rest or in the present one.
std::unique_ptr<Pilot> rigid_pilot(const Design& design, const Goals& goals, const Tuning& tuning,
                                   bool follows_geometry);

}  // namespace lissom::multicopter
