#pragma once

// One rod on its way: what drives it at each time, and its steps.

#include "job/state.hpp"
#include "kinds/spline/case.hpp"
#include "solvers/spline/dynamics.hpp"

namespace lissom::kinds::splines {

/// The tracker's samples as far as they are known.
struct Guide {
  std::span<const Sample> samples;
  bool has_attitudes = false;
};

/// The tracker's hold on a rod, in the last step.
struct Grip {
  double is_clipped = 0;
  /// The section's attitude in the tracker's axes when it was clipped on.
  spline::Attitude attitude;
  spline::Wrench wrench;
};

struct Cost {
  spline::Effort effort;
  Index halved_steps = 0;
};

class RodMotion {
 public:
  /// The case must outlive it.
  RodMotion(const SplineCase& from, int rod);

  /// Finds the equilibrium, with the holds' motions followed for `time` [s]. False if there is
  /// none.
  bool settle(double time, Cost& cost);
  /// Gives it its velocities, and makes this the shape that displacements count from.
  void begin();
  /// From one whole step to the next. False if even much shorter steps fail.
  bool advance(Index step, const Guide& guide, Cost& cost);

  const Rod& rod() const { return rod_; }
  const spline::State& state() const { return state_; }
  const std::vector<spline::Four>& first_points() const { return first_points_; }
  const Grip& grip() const { return grip_.at(0); }

  void visit_state(State& state);

 private:
  /// `part` counts steps of dt / 2^halvings from time zero.
  bool take_part(double part, int halvings, const Guide& guide, Cost& cost);
  /// Puts the holds where they are at `to`, with this share of their swing. Gives their turns.
  std::vector<spline::Attitude> place_holds(double from, double to, double swung);
  void set_hold_velocities(double from, double to);
  /// Adds its pull if it is clipped on.
  void add_tracker(double from, double to, const Guide& guide);

  const SplineCase& case_;
  int number_;
  const Rod& rod_;
  spline::Stepper stepper_;
  spline::Forcing forcing_;
  spline::State state_;
  /// By hold: what its motion has turned it by.
  std::vector<spline::Attitude> turns_;
  std::vector<spline::Four> first_points_;
  std::vector<Grip> grip_{1};
};

/// A time within this share of a step from a sample's is taken to be the same.
constexpr double time_slack = 1e-4;

}  // namespace lissom::kinds::splines
