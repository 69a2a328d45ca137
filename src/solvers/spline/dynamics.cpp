#include "solvers/spline/dynamics.hpp"

#include <algorithm>

#include "solvers/spline/elastic.hpp"

namespace lissom::spline {
namespace {

/// Of the length: a correction that is lost in rounding, and one that is the noise of the forces if
/// exact factors no longer reduce it.
constexpr double rounding = 1e-14;
constexpr double noise = 1e-10;
/// A stiff beam turns small errors of place into large forces, so its tolerance is lowered, but by
/// no more than this.
constexpr double most_tightening = 1e4;
constexpr int most_iterations = 30;
/// Old or rough factors are given up if a correction is more than this share of the one before it.
constexpr double slow = 0.25;
constexpr int old_pause = 8;
constexpr int rough_pause = 64;
/// So many iterations with old factors cost more than new ones.
constexpr int many_rough_iterations = 4;
constexpr int many_exact_iterations = 8;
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

/// The root mean square over the length. A roll counts as the shift that it gives at a hundredth of
/// the length from the axis.
double size_of(std::span<const Four> shift, double length) {
  Four squares;
  for (const Four& point : shift) squares += point * point;
  const double shifts = (squares[0] + squares[1] + squares[2]) / (length * length);
  return std::sqrt((shifts + 1e-4 * squares.roll()) / static_cast<double>(shift.size()));
}

}  // namespace

Stepper::Stepper(const Model& model, double weight, double tolerance)
    : model_(model),
      weight_(weight),
      tolerance_(tolerance),
      shift_(model.points()),
      change_(model.points()),
      gain_(model.points()),
      tensions_(model.spans.size()) {
  for (const Span& span : model.spans) {
    stiffness_ = std::max(
        stiffness_, span.stretch_stiffness[0] / span.length.sum() / model.masses[span.first + 1]);
  }
}

bool Stepper::factor(State& state, const Forcing& forcing, const Trial& trial, Factors use) {
  Band& matrix = state.factors;
  matrix.reset(model_.points());
  add_rows(model_.mass, Four(trial.rate * trial.rate / weight_), matrix);
  add_rows(model_.drag, Four(trial.rate), matrix);
  (use == Factors::rough ? add_rough_stiffness : add_elastic_stiffness)(model_, state, trial,
                                                                        tensions_, matrix);
  add_pull_stiffness(model_, state, trial, forcing, matrix);
  add_hold_stiffness(model_, forcing, state.holds, matrix);
  return matrix.factor().has_value();
}

void Stepper::correct(const State& state, const Forcing& forcing, const Trial& trial) {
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
  for (Four& change : change_) change = -1.0 * change;
}

int Stepper::iterate(State& state, const Forcing& forcing, const Trial& trial, Factors use,
                     Effort& effort) {
  if (use != Factors::old) {
    // Those within the last step, since those at its end ring with the fast modes.
    for (int i = 0; i < model_.points(); ++i) {
      gain_[i] = 1 / trial.rate * ((1 - weight_) * state.gains[i] - state.velocities[i]);
      change_[i] = {};
    }
    predict_tensions(model_, state, {.shift = gain_, .weight = 1 - weight_}, change_, tensions_);
  }
  const Four& root = state.points.front();
  const double lost =
      rounding * (1 + norm(root.place()) / model_.length + 0.01 * std::abs(root.roll()));
  const double lead = weight_ / trial.rate;
  const double tolerance = tolerance_ / std::clamp(lead * lead * stiffness_, 1.0, most_tightening);
  Reuse& reuse = state.reuse[0];
  reuse.contraction = use == Factors::old ? 1.5 * reuse.contraction + 1e-4 : 1;
  double contraction = reuse.contraction;
  double before = 0;
  bool renew = use != Factors::old;
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    ++effort.iterations;
    effort.factorizations += renew ? 1 : 0;
    if (renew && !factor(state, forcing, trial, use)) return 0;
    correct(state, forcing, trial);
    const double size = size_of(change_, model_.length);
    if (!std::isfinite(size)) return 0;
    if (use != Factors::old) predict_tensions(model_, state, trial, change_, tensions_);
    for (int i = 0; i < model_.points(); ++i) {
      shift_[i] += change_[i];
      gain_[i] = trial.rate * shift_[i] - state.velocities[i];
    }
    update_reactions(model_, gaps_, shift_, 1, state.holds);
    if (size <= lost) return iteration;
    if (iteration > 1) contraction = size / before;
    if (use == Factors::old) reuse.contraction = contraction;
    // What is left of the error, beside the part of the shift that the forces cause.
    const double left = contraction > slow ? size : std::max(contraction, 0.01) * size;
    if (left * trial.rate <= tolerance * size_of(gain_, model_.length)) return iteration;
    if (iteration > 1 && contraction > slow) {
      if (use == Factors::old || (use == Factors::rough && renew && iteration > 2)) return 0;
      if (renew && size < noise) return iteration;
    }
    if (use == Factors::exact) {
      // Where factors do not last for a step, they seldom last for an iteration.
      renew = iteration == 1 ? reuse.old_pause > 0 : contraction > slow / 8;
    } else {
      renew = iteration > 1 && contraction > slow;
    }
    before = size;
  }
  return 0;
}

bool Stepper::solve(State& state, const Forcing& forcing, double dt, Effort& effort) {
  const Trial trial{.shift = shift_, .weight = weight_, .rate = 1 / dt};
  Reuse& reuse = state.reuse[0];
  const double springs = springs_of(forcing);
  // Starts from a shift of so many seconds at the velocities, and at their last gains.
  const auto attempt = [&](Factors use, double coasting, double gaining) {
    state.holds = holds_before_;
    for (int i = 0; i < model_.points(); ++i) {
      shift_[i] = coasting * state.velocities[i] + gaining * state.gains[i];
    }
    if (use != Factors::old) {
      reuse.dt = dt;
      reuse.springs = springs;
      reuse.is_rough = use == Factors::rough ? 1 : 0;
      reuse.has_lasted = 0;
    }
    return iterate(state, forcing, trial, use, effort);
  };
  reuse.old_pause = std::max(reuse.old_pause - 1, 0);
  reuse.rough_pause = std::max(reuse.rough_pause - 1, 0);
  if (reuse.old_pause == 0 && reuse.dt == dt && reuse.springs == springs &&
      !clamps_have_turned(model_, state, forcing)) {
    const int iterations = attempt(Factors::old, dt, weight_ * dt);
    const int many = reuse.is_rough ? many_rough_iterations : many_exact_iterations;
    if (iterations == 0 || iterations >= many) {
      reuse.dt = 0;
      if (reuse.has_lasted == 0) reuse.old_pause = old_pause;
    }
    reuse.has_lasted = 1;
    if (iterations > 0) return true;
  }
  if (reuse.rough_pause == 0) {
    if (attempt(Factors::rough, dt, 0) > 0) return true;
    reuse.rough_pause = rough_pause;
  }
  // The velocities of modes far faster than the step say nothing of where it ends.
  return attempt(Factors::exact, dt, 0) > 0 || attempt(Factors::exact, 0, 0) > 0;
}

bool Stepper::step(State& state, const Forcing& forcing, double dt, Effort& effort) {
  find_gaps(model_, state, forcing, gaps_);
  holds_before_ = state.holds;
  if (!solve(state, forcing, dt, effort) || largest_turn(model_, state, shift_) > most_turn) {
    state.holds = holds_before_;
    state.reuse[0] = {.old_pause = old_pause, .rough_pause = rough_pause};
    return false;
  }
  wrenches_.clear();
  for (const Pull& pull : forcing.pulls) {
    wrenches_.push_back(wrench_of(model_, state, {shift_, weight_, 1 / dt}, pull));
  }
  for (int i = 0; i < model_.points(); ++i) {
    state.gains[i] = 1 / weight_ * gain_[i];
    state.velocities[i] += state.gains[i];
  }
  commit(model_, state, shift_);
  return true;
}

}  // namespace lissom::spline
