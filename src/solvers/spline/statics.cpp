#include "solvers/spline/statics.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "solvers/spline/elastic.hpp"

namespace lissom::spline {
namespace {

constexpr int most_iterations = 3000;
constexpr int most_nudges = 30;
/// Sizes of a move, as angles [rad]: the most, a nudge, converged, and perhaps only noise.
constexpr double longest_move = 0.4;
constexpr double nudge_size = 0.02;
constexpr double tolerance = 1e-10;
constexpr double noise = 1e-7;
/// Of a restraint: the least, which holds what is free to turn; the most that a stable beam needs;
/// and the most that is spent on shortening a move.
constexpr double least_restraint = 1e-5;
constexpr double stable_restraint = 1e-3;
constexpr double strong_restraint = 1e4;

/// Newton's method with a restraint: a multiple of the mass matrix that is raised until the matrix
/// is positive definite and the move is short.
class Settling {
 public:
  Settling(const Model& model, State& state, const Forcing& forcing, Effort& effort)
      : model_(model),
        state_(state),
        forcing_(forcing),
        effort_(effort),
        still_(model.points()),
        trial_{.shift = still_},
        metric_(model.mass),
        has_torque_(std::ranges::any_of(forcing.pulls,
                                        [](const Pull& p) { return p.torque != Vector{}; })) {
    for (int k = 0; k < std::ssize(model.spans); ++k) {
      tensions_.push_back(span_tension(model, state, k));
    }
    const double unit = stiffness_per_mass();
    for (Row& row : metric_) {
      for (Four& entry : row) {
        entry.set(3, 0.01 * model.length * model.length * entry[0]);
        entry = unit * entry;
      }
    }
  }

  bool run() {
    double before = std::numeric_limits<double>::infinity();
    int nudges = 0;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      ++effort_.iterations;
      const double size = find_move();
      if (!std::isfinite(size)) return false;
      take_move(size);
      if (size < tolerance || (size < noise && size > before / 2)) {
        if (is_unstable_) {
          if (++nudges > most_nudges) return false;
          nudge();
        } else if (restraint_ <= 4 * stable_restraint) {
          return true;
        }
      }
      before = size;
    }
    return false;
  }

 private:
  /// [1/s^2] Of the softest ways to move, roughly.
  double stiffness_per_mass() const {
    const double length = model_.length;
    const double mass = std::accumulate(model_.masses.begin(), model_.masses.end(), 0.0);
    const Span& span = model_.spans[model_.spans.size() / 2];
    double force = std::min(span.stiffness.x[0], span.stiffness.y[0]) / (length * length) +
                   mass * norm(forcing_.gravity) + 1e-10 * span.stretch_stiffness[0];
    for (const Pull& pull : forcing_.pulls) force += norm(pull.force) + norm(pull.torque) / length;
    return force / (mass * length);
  }

  double size_of(const std::vector<Four>& move) const {
    double size = largest_turn(model_, state_, move);
    for (const Four& point : move) {
      if (!std::isfinite(point.sum())) return std::numeric_limits<double>::infinity();
      size = std::max({size, norm(point.place()) / model_.length, std::abs(point.roll()) / 2});
    }
    return size;
  }

  /// A torque that keeps its direction has no potential. Then only the determinant's sign tells.
  bool factor() {
    ++effort_.factorizations;
    state_.factors = stiffness_;
    add_rows(metric_, Four(restraint_), state_.factors);
    add_hold_stiffness(model_, forcing_, state_.holds, state_.factors);
    const std::optional<int> negative = state_.factors.factor();
    return negative && (has_torque_ ? *negative % 2 : *negative) == 0;
  }

  double find_move() {
    find_gaps(model_, state_, forcing_, gaps_);
    std::vector<Four> residual(model_.points());
    add_elastic_gradient(model_, state_, trial_, residual);
    add_pulls(model_, state_, trial_, forcing_, residual);
    stiffness_.reset(model_.points());
    add_elastic_stiffness(model_, state_, trial_, tensions_, stiffness_);
    add_pull_stiffness(model_, state_, trial_, forcing_, stiffness_);

    is_unstable_ = false;
    double shortest = std::numeric_limits<double>::infinity();
    restraint_ = std::max(restraint_ / 16, least_restraint);
    while (restraint_ < 1e30) {
      if (factor()) {
        move_ = residual;
        add_holds(model_, state_.holds, gaps_, still_, move_);
        state_.factors.solve(move_);
        for (Four& point : move_) point = -1.0 * point;
        const double size = size_of(move_);
        // What a moving hold demands, no restraint shortens.
        if (size <= limit_ || size > shortest || restraint_ > strong_restraint) return size;
        shortest = size;
      } else {
        is_unstable_ = is_unstable_ || restraint_ > stable_restraint;
      }
      restraint_ *= 4;
    }
    return std::numeric_limits<double>::infinity();
  }

  void take_move(double size) {
    const double share = std::min(1.0, limit_ / size);
    std::vector<Four> predicted(tensions_.size());
    predict_tensions(model_, state_, trial_, move_, predicted);
    for (std::size_t k = 0; k < predicted.size(); ++k) {
      tensions_[k] += share * (predicted[k] - tensions_[k]);
    }
    update_reactions(model_, gaps_, move_, share, state_.holds);
    for (Four& point : move_) point = share * point;
    // A long move that undoes the last one has overshot.
    double agreement = 0;
    for (int i = 0; i < std::ssize(last_move_); ++i) {
      agreement += (last_move_[i] * row_times(metric_, i, move_)).sum();
    }
    limit_ = agreement < 0 && size > limit_ / 4 ? std::max(limit_ / 2, 1e-3)
                                                : std::min(1.2 * limit_, longest_move);
    commit(model_, state_, move_);
    last_move_ = move_;
  }

  /// Along the softest way to move, which inverse iteration finds.
  void nudge() {
    std::vector<Four> way(model_.points());
    for (int i = 0; i < model_.points(); ++i) {
      const double share = (i + 1.0) / model_.points();
      way[i] = (1 + share * share) * Four(0.8, 0.5, 0.3, 0.1);
    }
    for (int round = 0; round < 20; ++round) {
      for (int i = 0; i < model_.points(); ++i) move_[i] = row_times(metric_, i, way);
      state_.factors.solve(move_);
      const double scale = nudge_size / size_of(move_);
      for (int i = 0; i < model_.points(); ++i) way[i] = scale * move_[i];
    }
    commit(model_, state_, way);
    last_move_.clear();
  }

  const Model& model_;
  State& state_;
  const Forcing& forcing_;
  Effort& effort_;
  std::vector<Four> still_;
  Trial trial_;
  std::vector<Row> metric_;
  bool has_torque_;
  std::vector<Four> tensions_, move_, last_move_;
  std::vector<Gap> gaps_;
  Band stiffness_;
  double restraint_ = least_restraint;
  double limit_ = longest_move;
  bool is_unstable_ = false;
};

}  // namespace

bool settle(const Model& model, State& state, const Forcing& forcing, Effort& effort) {
  state.reuse[0] = {};
  return Settling(model, state, forcing, effort).run();
}

}  // namespace lissom::spline
