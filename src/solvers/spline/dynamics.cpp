#include "solvers/spline/dynamics.hpp"

#include <algorithm>

#include "solvers/spline/elastic.hpp"

namespace lissom::spline {
namespace {

/// A step has converged when a correction is this much of the first, which is about the
/// acceleration times dt^2, or when it is lost in rounding.
constexpr double tolerance = 1e-6;
constexpr double rounding = 1e-14;
/// Fresh factors that no longer reduce a correction this small have met the noise of the forces.
constexpr double noise = 1e-10;
constexpr int most_iterations = 30;
/// Old factors are given up if a correction is more than this share of the one before it. If
/// they were only a step old, the next steps do not try. They are also renewed when a step has
/// taken many iterations.
constexpr double slow = 0.25;
constexpr double paused_steps = 16;
constexpr int many_iterations = 7;
/// Of a tangent in one step [rad].
constexpr double most_turn = 0.7;

/// Changes when a spring is clipped on or released.
double springs_of(const Forcing& forcing) {
  double sum = 0;
  for (const Pull& pull : forcing.pulls) {
    sum += pull.stiffness + pull.damping + pull.turning_stiffness + pull.turning_damping;
  }
  return sum;
}

bool clamps_have_turned(const Model& model, const State& state, const Forcing& forcing) {
  for (std::size_t h = 0; h < model.holds.size(); ++h) {
    if (model.holds[h].clamped && state.holds[h].line != forcing.holds[h].rotation.z) return true;
  }
  return false;
}

}  // namespace

Stepper::Stepper(const Model& model, double weight)
    : model_(model),
      weight_(weight),
      shift_(model.points()),
      change_(model.points()),
      gain_(model.points()),
      tensions_(model.spans.size()) {}

bool Stepper::factor(State& state, const Forcing& forcing, const Trial& trial) {
  Band& matrix = state.factors;
  matrix.reset(model_.points());
  add_rows(model_.mass, Four(trial.rate * trial.rate / weight_), matrix);
  add_rows(model_.drag, Four(trial.rate), matrix);
  add_elastic_stiffness(model_, state, trial, tensions_, matrix);
  add_pull_stiffness(model_, state, trial, forcing, matrix);
  add_hold_stiffness(model_, forcing, state.holds, matrix);
  return matrix.factor().has_value();
}

double Stepper::correct(const State& state, const Forcing& forcing, const Trial& trial) {
  const int count = model_.points();
  for (int i = 0; i < count; ++i) gain_[i] = trial.rate * shift_[i] - state.velocities[i];
  for (int i = 0; i < count; ++i) {
    change_[i] = trial.rate / weight_ * row_times(model_.mass, i, gain_) +
                 trial.rate * row_times(model_.drag, i, shift_);
  }
  add_elastic_gradient(model_, state, trial, change_);
  add_pulls(model_, state, trial, forcing, change_);
  add_holds(model_, state.holds, gaps_, shift_, change_);
  state.factors.solve(change_);
  Four squares;
  for (Four& change : change_) {
    change = -1.0 * change;
    squares += change * change;
  }
  // A roll counts as the shift that it gives at a hundredth of the length from the axis.
  const double shifts = (squares[0] + squares[1] + squares[2]) / (model_.length * model_.length);
  return std::sqrt((shifts + 1e-4 * squares.roll()) / count);
}

int Stepper::iterate(State& state, const Forcing& forcing, const Trial& trial, Factors use,
                     Effort& effort) {
  for (int i = 0; i < model_.points(); ++i) shift_[i] = 1 / trial.rate * state.velocities[i];
  for (int k = 0; k < std::ssize(tensions_); ++k) tensions_[k] = span_tension(model_, state, k);
  const Four& root = state.points.front();
  double goal = rounding * (1 + norm(root.place()) / model_.length + 0.01 * std::abs(root.roll()));
  double before = 0;
  bool renew = use == Factors::fresh;
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    ++effort.iterations;
    effort.factorizations += renew ? 1 : 0;
    if (renew && !factor(state, forcing, trial)) return 0;
    const double size = correct(state, forcing, trial);
    if (!std::isfinite(size)) return 0;
    if (use == Factors::fresh) predict_tensions(model_, state, trial, change_, tensions_);
    for (int i = 0; i < model_.points(); ++i) shift_[i] += change_[i];
    update_reactions(model_, gaps_, shift_, 1, state.holds);
    if (size <= goal) return iteration;
    if (iteration == 1) {
      goal = std::max(goal, tolerance * size);
      // In a stiff beam the first factors do not last even for one step.
      renew = use == Factors::fresh && state.reuse[0].pause > 0;
    } else if (use == Factors::old) {
      if (size > slow * before) return 0;
    } else {
      if (renew && size < noise && size > before / 2) return iteration;
      renew = size > before / 30;
    }
    before = size;
  }
  return 0;
}

bool Stepper::step(State& state, const Forcing& forcing, double dt, Effort& effort) {
  const Trial trial{.shift = shift_, .weight = weight_, .rate = 1 / dt};
  find_gaps(model_, state, forcing, gaps_);
  holds_before_ = state.holds;
  Reuse& reuse = state.reuse[0];
  const double springs = springs_of(forcing);
  int iterations = 0;
  if (reuse.pause > 0) {
    --reuse.pause;
  } else if (reuse.dt == dt && reuse.springs == springs &&
             !clamps_have_turned(model_, state, forcing)) {
    iterations = iterate(state, forcing, trial, Factors::old, effort);
    if (iterations >= many_iterations) reuse.dt = 0;
    if (iterations == 0 && reuse.age == 0) reuse.pause = paused_steps;
    ++reuse.age;
  }
  if (iterations == 0) {
    state.holds = holds_before_;
    iterations = iterate(state, forcing, trial, Factors::fresh, effort);
    reuse.dt = dt;
    reuse.springs = springs;
    reuse.age = 0;
  }
  if (iterations == 0 || largest_turn(model_, state, shift_) > most_turn) {
    state.holds = holds_before_;
    reuse = {.pause = paused_steps};
    return false;
  }
  wrenches_.clear();
  for (const Pull& pull : forcing.pulls) wrenches_.push_back(wrench_of(model_, state, trial, pull));
  for (int i = 0; i < model_.points(); ++i) {
    state.velocities[i] += 1 / weight_ * (trial.rate * shift_[i] - state.velocities[i]);
  }
  commit(model_, state, shift_);
  return true;
}

}  // namespace lissom::spline
