#include "solvers/implicit_rod/step.hpp"

#include <algorithm>

#include "solvers/rod/measures.hpp"

namespace lissom::implicit_rod {
namespace {

template <class T>
T towards(const T& from, const T& to, double share) {
  return share == 1 ? to : from + share * (to - from);
}

/// Brings the history's loads to the end of the leg, and gives them to the problem. `ratio` is that
/// of add_inertia().
void add_loads(const Tables& tables, const Leg& leg, double ratio, History& history,
               Problem& problem) {
  const rod::Model& model = tables.model.rods;
  const double share = leg.is_static ? leg.share : 1;
  history.weight = towards(history.weight, leg.weight, share);
  for (const double mass : tables.masses) {
    problem.forces.push_back(history.weight * mass * tables.model.gravity);
  }
  problem.torques.resize(model.edges.size());
  // A control is the mean over a step, and the formula wants the value at its end.
  const auto update = [&](Vector& last, const Vector& wanted) {
    const Vector before = std::exchange(last, towards(last, wanted, share));
    return last + ratio / (1 + ratio) * (last - before);
  };
  for (std::size_t k = 0; k < model.handles.size(); ++k) {
    const rod::Handle& handle = model.handles[k];
    problem.forces[handle.vertex] += update(history.forces[k], leg.controls[k].force);
    if (!handle.takes_torque) continue;
    const Vector torque = update(history.torques[k], leg.controls[k].torque);
    const auto [before, after] = rod::edges_at(model, handle.vertex);
    for (const int edge : {before, after}) {
      if (edge >= 0) problem.torques[edge] += (before >= 0 && after >= 0 ? 0.5 : 1) * torque;
    }
  }
}

void add_drives(const coupled::Model& model, const Leg& leg, const coupled::State& state,
                Problem& problem, rod::State& next) {
  auto control = leg.controls.begin();
  for (const rod::Handle& handle : model.rods.handles) {
    if (control->grip > 0.5) {
      problem.held.push_back(handle.vertex);
      problem.targets.push_back(
          towards(next.positions[handle.vertex], control->position, leg.share));
    }
    if (handle.clamp >= 0 && control->spin != Vector{}) {
      const geometry::Rotation<double> turn = geometry::rotation_by(leg.duration * control->spin);
      rod::ClampState& clamp = next.clamps[handle.clamp];
      const Vector tangent = rod::renormalised(turn.apply(clamp.tangent));
      const Vector director = turn.apply(clamp.director);
      clamp = {tangent, rod::renormalised(director - dot(director, tangent) * tangent)};
    }
    ++control;
  }
  for (std::size_t b = 0; b < model.rigid.bodies.size(); ++b) {
    Sweep& sweep = problem.sweeps.emplace_back(Sweep{.from = state.rigid.bodies[b]});
    if (model.rigid.bodies[b].freedom != rigid::Freedom::driven) continue;
    sweep.move = leg.share * (control->position - sweep.from.position);
    sweep.turn = leg.duration * control->spin;
    ++control;
  }
}

/// The backward differences of second order, for a step `ratio` times as long as the last. With a
/// ratio of zero they are those of backward Euler. Returns by edge the turn at which spin is zero.
std::vector<double> add_inertia(const Tables& tables, const rod::State& state,
                                const History& history, double ratio, Problem& problem) {
  const rod::Model& model = tables.model.rods;
  const double carried = ratio * ratio / (1 + 2 * ratio);
  const double lag = problem.lag = problem.dt * (1 + ratio) / (1 + 2 * ratio);
  const auto spring = [&]<class T>(double mass, double damping, const T& origin, const T& speed) {
    const double drag = 1 + damping * lag;
    return Spring<T>{lag > 0 ? mass * drag / (lag * lag) : 0, origin + lag / drag * speed};
  };
  for (int v = 0; v < model.vertices(); ++v) {
    problem.origins.push_back(state.positions[v] + carried * history.moves[v]);
    problem.move_springs.push_back(spring(tables.masses[v], tables.dampings[v], problem.origins[v],
                                          state.velocities[v] + carried * history.kicks[v]));
  }
  std::vector<double> origins;
  for (std::size_t e = 0; e < model.edges.size(); ++e) {
    const rod::Section& section = model.sections[e];
    origins.push_back(carried * history.turns[e]);
    problem.turn_springs.push_back(spring(section.inertia * model.edges[e].length,
                                          section.twist_damping, origins[e],
                                          state.edges[e].spin + carried * history.spin_kicks[e]));
  }
  return origins;
}

/// The rods of a state, with their frames brought up to date.
Iterate first_iterate(const rod::Model& model, const rod::State& state, const History& history) {
  Iterate iterate{state, std::vector<double>(model.edges.size())};
  for (int e = 0; e < std::ssize(model.edges); ++e) {
    const rod::Frame<double> frame = rod::current_frame(model, state, e);
    iterate.rods.edges[e] = {frame.tangent, frame.director, 0, 0, history.tensions[e]};
  }
  return iterate;
}

/// Gives the solution its speeds, and notes in the history how it differs from the state.
void finish(const Problem& problem, std::span<const double> turn_origins, const rod::State& state,
            Iterate& solution, History& history) {
  const double rate = problem.dt > 0 ? 1 / problem.lag : 0;
  rod::State& next = solution.rods;
  for (std::size_t v = 0; v < next.positions.size(); ++v) {
    history.moves[v] = next.positions[v] - state.positions[v];
    next.velocities[v] = rate * (next.positions[v] - problem.origins[v]);
    history.kicks[v] = next.velocities[v] - state.velocities[v];
  }
  for (std::size_t e = 0; e < next.edges.size(); ++e) {
    next.edges[e].spin = rate * (solution.turned[e] - turn_origins[e]);
    history.spin_kicks[e] = next.edges[e].spin - state.edges[e].spin;
    history.tensions[e] = next.edges[e].tension;
  }
  history.turns = solution.turned;
  history.dt = problem.dt;
}

}  // namespace

Attempt take_step(const Tables& tables, const Leg& leg, const Limits& limits, LinearSystem& system,
                  coupled::State& state, History& history) {
  const coupled::Model& model = tables.model;
  const bool second_order = !leg.is_static && history.dt > 0 && history.shaken == 0;
  const double ratio = second_order ? leg.duration / history.dt : 0;
  const double age = model.contact.enabled ? state.contact.age + leg.duration : 0;
  History next = history;
  Iterate iterate = first_iterate(model.rods, state.rods, history);
  Problem problem;
  problem.dt = leg.is_static ? 0 : leg.duration;
  problem.easing = std::max(0.0, 1 - age / model.contact.easing_time);
  add_loads(tables, leg, ratio, next, problem);
  add_drives(model, leg, state, problem, iterate.rods);
  const std::vector<double> turn_origins = add_inertia(tables, state.rods, history, ratio, problem);

  Attempt attempt = solve(tables, problem, limits, system, iterate, next.contact_scales);
  if (attempt.end != Attempt::End::solved) return attempt;
  if (attempt.struck && second_order) {
    // Differences across an impact would throw a rod back faster than it came.
    next = history;
    next.shaken = 1;
    const int spent = attempt.iterations;
    attempt = take_step(tables, leg, limits, system, state, next);
    attempt.iterations += spent;
    if (attempt.end == Attempt::End::solved) history = std::move(next);
    return attempt;
  }

  finish(problem, turn_origins, state.rods, iterate, next);
  next.shaken = attempt.struck ? 2 : std::max(0.0, next.shaken - 1);
  history = std::move(next);
  state.rods = std::move(iterate.rods);
  state.contact.age = age;
  for (std::size_t b = 0; b < problem.sweeps.size(); ++b) {
    const Sweep& sweep = problem.sweeps[b];
    const double rate = leg.is_static ? 0 : 1 / leg.duration;
    geometry::Pose<double>& pose = state.rigid.bodies[b] = sweep.at(1);
    pose.velocity = rate * sweep.move;
    pose.spin = rate * sweep.turn;
  }
  return attempt;
}

}  // namespace lissom::implicit_rod
