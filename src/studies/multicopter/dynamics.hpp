#pragma once

// Models of a drone's motion. A state x is laid out as Layout says, with the velocity in axes that
// turn with the heading. The heading itself is left out: rotors that are parallel and have no
// reaction torque cannot steer it, and the Riccati equation would have no solution.

#include <memory>
#include <optional>
#include <string>

#include "optimize/matrix.hpp"
#include "studies/multicopter/pilot.hpp"

namespace lissom::multicopter {

using optimize::Matrix;
using optimize::Vector;

struct Linearised {
  Vector acceleration;
  Matrix by_state;
  Matrix by_thrust;
};

class Dynamics {
 public:
  Dynamics() = default;
  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;
  virtual ~Dynamics() = default;

  virtual Layout layout() const = 0;
  virtual Linearised linearise(const Vector& state, const Vector& thrust) = 0;
  /// The usual size of each acceleration.
  virtual Vector scales() const = 0;
  /// [N] The mean of the training data, where the model knows most.
  virtual double usual_thrust(Index /*rotor*/) const { return 0; }
  /// Why the model is not to be trusted for this angle of its layout, or this rotor's thrust.
  virtual std::optional<std::string> doubt_angle(Index /*angle*/, double /*value*/) const {
    return std::nullopt;
  }
  virtual std::optional<std::string> doubt_thrust(Index /*rotor*/, double /*value*/) const {
    return std::nullopt;
  }
};

/// `period` [s] is that of the training data.
std::unique_ptr<Dynamics> learned_dynamics(const Layout& layout, const Networks& networks,
                                           double period);
/// Of a rigid body with these nodes. Its states have no shape.
std::unique_ptr<Dynamics> rigid_dynamics(const Design& design, Nodes nodes);

/// The state that a reading shows, with zero for the position.
Vector state_of(const Reading& reading, const Layout& layout);

/// A state of rest, and the thrust that keeps it.
struct Trim {
  Vector state;
  Vector thrust;
  /// The greatest acceleration that is left, over its usual size.
  double imbalance = 0;
};

/// The nearest to the goal's angles, and then to the usual thrust, within the rotors' limits. A
/// goal that drifts may leave a level acceleration.
Trim find_trim(Dynamics& dynamics, const Design& design, const Goal& goal, Trim start);
/// Undeformed and level, with the model's usual thrusts, shifted alike to sum to the weight.
Trim usual_trim(const Dynamics& dynamics, const Design& design);

/// K of u = -Kx, unless the Riccati equation has no stable solution. For a goal that drifts, the
/// level position and velocity have no weight and no gain.
std::optional<Matrix> find_gain(const Linearised& model, const Layout& layout, const Tuning& tuning,
                                bool drifts, Time time);

}  // namespace lissom::multicopter
