#include "math/dual.hpp"
#include "solvers/spline/attachments.hpp"

namespace lissom::spline {
namespace {

bool turns(const Pull& pull) {
  return pull.torque != Vector{} || pull.turning_stiffness > 0 || pull.turning_damping > 0;
}

/// A station at the instant of the forces.
struct Instant {
  Vector old_tangent;
  Vector old_normal;
  Vector slope;
  double roll = 0;
  /// Since the start of the step, and one over the time since then.
  double rolled = 0;
  double rate = 0;
};

Instant instant_of(const Model& model, const State& state, const Trial& trial, int number) {
  const Station& station = model.stations[number];
  const Vector slope = station.slope_at(state.points).place();
  const double rolled = trial.weight * station.at(trial.shift).roll();
  return {.old_tangent = slope / norm(slope),
          .old_normal = state.normals[number],
          .slope = slope + trial.weight * station.slope_at(trial.shift).place(),
          .roll = station.at(state.points).roll() + rolled,
          .rolled = rolled,
          .rate = trial.rate / trial.weight};
}

using Moving = Dual<double>;

struct Couple {
  Vec3<Moving> torque;
  /// The forces on r' and on the roll that do the same work.
  Vec3<Moving> on_slope;
  Moving on_roll;
};

/// With its change as r' and the roll move along `way`.
Couple couple_of(const Pull& pull, const Instant& at, const Four& way) {
  const auto fixed = [](const Vector& v) { return vec_cast<Moving>(v); };
  const Vec3<Moving> slope{{at.slope.x, way[0]}, {at.slope.y, way[1]}, {at.slope.z, way[2]}};
  const double cosine = std::cos(at.roll);
  const double sine = std::sin(at.roll);
  const Frame<Moving> f =
      frame_of(slope, Moving(cosine, -sine * way.roll()), Moving(sine, cosine * way.roll()),
               fixed(at.old_tangent), fixed(at.old_normal));
  const Vec3<Moving> spin =
      Moving(at.rate) * (f.swing + f.swing + Moving(at.rolled, way.roll()) * f.tangent);
  Vec3<Moving> torque =
      fixed(pull.torque) + Moving(pull.turning_damping) * (fixed(pull.anchor.spin) - spin);
  if (pull.turning_stiffness > 0) {
    // The axis times 2 tan(angle / 2) of the turn to the anchor's attitude, which never slips.
    const Vec3<Moving> x = fixed(pull.anchor.rotation.x);
    const Vec3<Moving> y = fixed(pull.anchor.rotation.y);
    const Vec3<Moving> z = fixed(pull.anchor.rotation.z);
    const Moving trace = dot(f.director, x) + dot(f.across, y) + dot(f.tangent, z);
    torque += (Moving(2 * pull.turning_stiffness) / (Moving(1.0) + trace)) *
              (cross(f.director, x) + cross(f.across, y) + cross(f.tangent, z));
  }
  const Moving twisting = dot(torque, f.tangent);
  return {torque, f.shrink * (cross(torque, f.tangent) - twisting * f.swing), twisting};
}

Vector value_of(const Vec3<Moving>& v) { return {v.x.value, v.y.value, v.z.value}; }

Vector force_of(const Station& station, const State& state, const Trial& trial, const Pull& pull) {
  const Vector moved = station.at(trial.shift).place();
  const Vector lag = pull.anchor.position - station.at(state.points).place();
  return pull.force + pull.stiffness * (lag - trial.weight * moved) +
         pull.damping * (pull.anchor.velocity - trial.rate * moved);
}

}  // namespace

Attitude attitude_at(const Model& model, const State& state, int station) {
  const Vector slope = model.stations[station].slope_at(state.points).place();
  const double roll = model.stations[station].at(state.points).roll();
  const Frame<double> f =
      frame_of(slope, std::cos(roll), std::sin(roll), slope / norm(slope), state.normals[station]);
  return {f.director, f.across, f.tangent};
}

Wrench wrench_of(const Model& model, const State& state, const Trial& trial, const Pull& pull) {
  const Vector force = force_of(model.stations[pull.station], state, trial, pull);
  if (!turns(pull)) return {force, {}};
  return {force,
          value_of(couple_of(pull, instant_of(model, state, trial, pull.station), {}).torque)};
}

void add_pulls(const Model& model, const State& state, const Trial& trial, const Forcing& forcing,
               std::span<Four> residual) {
  const Four gravity(forcing.gravity, 0);
  for (int point = 0; point < model.points(); ++point) {
    residual[point] -= model.masses[point] * gravity;
  }
  for (const Pull& pull : forcing.pulls) {
    const Station& station = model.stations[pull.station];
    Four on_value(force_of(station, state, trial, pull), 0);
    Four on_slope;
    if (turns(pull)) {
      const Couple couple = couple_of(pull, instant_of(model, state, trial, pull.station), {});
      on_value.set(3, couple.on_roll.value);
      on_slope = Four(value_of(couple.on_slope), 0);
    }
    for (int i = 0; i < 4; ++i) {
      residual[station.first + i] -= station.value[i] * on_value + station.slope[i] * on_slope;
    }
  }
}

void add_pull_stiffness(const Model& model, const State& state, const Trial& trial,
                        const Forcing& forcing, Band& matrix) {
  for (const Pull& pull : forcing.pulls) {
    const Station& s = model.stations[pull.station];
    for (int part = 0; part < 4; ++part) {
      Four spring;
      if (part < 3) spring.set(part, trial.weight * pull.stiffness + trial.rate * pull.damping);
      Four on_roll;
      Four on_slope;
      if (turns(pull)) {
        Four way;
        way.set(part, trial.weight);
        const Couple c = couple_of(pull, instant_of(model, state, trial, pull.station), way);
        on_roll.set(3, c.on_roll.slope);
        on_slope = {c.on_slope.x.slope, c.on_slope.y.slope, c.on_slope.z.slope, 0};
      }
      for (int j = 0; j < 4; ++j) {
        const double turning = part < 3 ? s.slope[j] : s.value[j];
        for (int i = 0; i < 4; ++i) {
          matrix.at(s.first + i, 4 * (s.first + j) + part) +=
              s.value[i] * s.value[j] * spring -
              turning * (s.value[i] * on_roll + s.slope[i] * on_slope);
        }
      }
    }
  }
}

}  // namespace lissom::spline
