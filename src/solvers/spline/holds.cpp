#include <algorithm>

#include "solvers/spline/attachments.hpp"

namespace lissom::spline {
namespace {

/// Of a hold's spring over the beam's own stiffness there. Each iteration divides the give by it.
constexpr double firmness = 1e5;

Vector off_line(const Vector& v, const Vector& line) { return v - dot(v, line) * line; }

/// The forces of a hold's springs after a shift.
Gap spring_forces(const Station& station, const HoldState& hold, const Gap& gap,
                  std::span<const Four> shift) {
  return {hold.stiffness * (gap.place - station.at(shift)),
          hold.guide_stiffness * off_line(gap.slope - station.slope_at(shift).place(), hold.line)};
}

}  // namespace

Wrench reaction_of(const Model& model, const State& state, int hold) {
  const HoldState& now = state.holds[hold];
  const Vector slope = model.stations[model.holds[hold].station].slope_at(state.points).place();
  return {now.reaction.place(), cross(slope, now.guide) + now.reaction.roll() * now.line};
}

void find_gaps(const Model& model, const State& state, const Forcing& forcing,
               std::vector<Gap>& gaps) {
  gaps.resize(model.holds.size());
  for (std::size_t h = 0; h < gaps.size(); ++h) {
    const Station& station = model.stations[model.holds[h].station];
    const geometry::Pose<double>& pose = forcing.holds[h];
    gaps[h] = {Four(pose.position - station.at(state.points).place(), 0), {}};
    if (!model.holds[h].clamped) continue;
    const Attitude now = attitude_at(model, state, model.holds[h].station);
    const Frame<double> swung = frame_of(pose.rotation.z, 1.0, 0.0, now.z, now.x);
    gaps[h].place.set(
        3, std::atan2(dot(pose.rotation.x, swung.across), dot(pose.rotation.x, swung.director)));
    // The spring projects this again. Once would leave rounding along the line, times its firmness.
    gaps[h].slope = off_line(-1.0 * station.slope_at(state.points).place(), pose.rotation.z);
  }
}

void add_hold_stiffness(const Model& model, const Forcing& forcing, std::span<HoldState> holds,
                        Band& matrix) {
  // All are sized before any is added, or neighbours would multiply each other's stiffness.
  for (std::size_t h = 0; h < holds.size(); ++h) {
    const Station& s = model.stations[model.holds[h].station];
    double place = 0;
    double roll = 0;
    for (int point = s.first; point < s.first + 4; ++point) {
      for (int part = 0; part < 4; ++part) {
        double& most = part < 3 ? place : roll;
        most = std::max(most, firmness * std::abs(matrix.at(point, 4 * point + part)[part]));
      }
    }
    const bool clamped = model.holds[h].clamped;
    holds[h].stiffness = {place, place, place, clamped ? roll : 0};
    holds[h].guide_stiffness = clamped ? place / (s.slope * s.slope).sum() : 0;
    holds[h].line = forcing.holds[h].rotation.z;
    holds[h].guide = off_line(holds[h].guide, holds[h].line);
  }
  for (std::size_t h = 0; h < holds.size(); ++h) {
    const Station& s = model.stations[model.holds[h].station];
    for (int part = 0; part < 4; ++part) {
      Four way;
      way.set(part, 1);
      const Four guide(holds[h].guide_stiffness * off_line(way.place(), holds[h].line), 0);
      for (int j = 0; j < 4; ++j) {
        for (int i = 0; i < 4; ++i) {
          matrix.at(s.first + i, 4 * (s.first + j) + part) +=
              s.value[i] * s.value[j] * (holds[h].stiffness * way) +
              s.slope[i] * s.slope[j] * guide;
        }
      }
    }
  }
}

void add_holds(const Model& model, std::span<const HoldState> holds, std::span<const Gap> gaps,
               std::span<const Four> shift, std::span<Four> residual) {
  for (std::size_t h = 0; h < holds.size(); ++h) {
    const Station& s = model.stations[model.holds[h].station];
    const Gap spring = spring_forces(s, holds[h], gaps[h], shift);
    const Four on_value = holds[h].reaction + spring.place;
    const Four on_slope(holds[h].guide + spring.slope, 0);
    for (int i = 0; i < 4; ++i) {
      residual[s.first + i] -= s.value[i] * on_value + s.slope[i] * on_slope;
    }
  }
}

void update_reactions(const Model& model, std::span<const Gap> gaps, std::span<const Four> shift,
                      double share, std::span<HoldState> holds) {
  for (std::size_t h = 0; h < holds.size(); ++h) {
    const Gap spring =
        spring_forces(model.stations[model.holds[h].station], holds[h], gaps[h], shift);
    holds[h].reaction += share * spring.place;
    holds[h].guide = off_line(holds[h].guide + share * spring.slope, holds[h].line);
  }
}

void match_holds(const Model& model, State& state, const Forcing& forcing) {
  // The same problem as a step's, for velocities in place of shifts.
  std::vector<Gap> rates;
  for (std::size_t h = 0; h < model.holds.size(); ++h) {
    const geometry::Pose<double>& pose = forcing.holds[h];
    const Vector slope = model.stations[model.holds[h].station].slope_at(state.points).place();
    rates.push_back(
        {Four(pose.velocity, dot(pose.spin, pose.rotation.z)), cross(pose.spin, slope)});
  }
  Band matrix;
  matrix.reset(model.points());
  add_rows(model.mass, Four(1), matrix);
  std::vector<HoldState> springs(model.holds.size());
  add_hold_stiffness(model, forcing, springs, matrix);
  if (!matrix.factor()) return;
  std::vector<Four> change(model.points());
  for (int pass = 0; pass < 3; ++pass) {
    std::ranges::fill(change, Four());
    add_holds(model, springs, rates, state.velocities, change);
    matrix.solve(change);
    for (int point = 0; point < model.points(); ++point) state.velocities[point] -= change[point];
  }
}

}  // namespace lissom::spline
