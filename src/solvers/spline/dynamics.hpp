#pragma once

#include "base/index.hpp"
#include "solvers/spline/attachments.hpp"

namespace lissom::spline {

/// What Newton's method has cost.
struct Effort {
  Index iterations = 0;
  Index factorizations = 0;
};

/// Takes implicit steps of one beam. It holds nothing that a later step depends on.
class Stepper {
 public:
  /// `weight` is that of a `Trial`. `tolerance` is the error that Newton's method may leave in the
  /// forces, over those of inertia. The model must outlive it.
  Stepper(const Model& model, double weight, double tolerance);

  /// False if Newton's method fails or the beam would turn too far; the beam has then not moved,
  /// and shorter steps may succeed.
  bool step(State& state, const Forcing& forcing, double dt, Effort& effort);

  /// What each pull exerted in the last step.
  const std::vector<Wrench>& wrenches() const { return wrenches_; }

 private:
  enum class Factors : unsigned char { old, rough, exact };

  /// Tries ever dearer matrices. False if none serves.
  bool solve(State& state, const Forcing& forcing, double dt, Effort& effort);
  /// The number of iterations, or 0 for a failure.
  int iterate(State& state, const Forcing& forcing, const Trial& trial, Factors use,
              Effort& effort);
  bool factor(State& state, const Forcing& forcing, const Trial& trial, Factors use);
  /// Fills `change_`.
  void correct(const State& state, const Forcing& forcing, const Trial& trial);

  const Model& model_;
  double weight_;
  double tolerance_;
  /// The square of the fastest rate of stretching, roughly [1/s^2].
  double stiffness_ = 0;
  std::vector<Four> shift_, change_, gain_, tensions_;
  std::vector<Gap> gaps_;
  std::vector<HoldState> holds_before_;
  std::vector<Wrench> wrenches_;
};

}  // namespace lissom::spline
