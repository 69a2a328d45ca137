#include "kinds/rod/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "solvers/coupled/simulation.hpp"
#include "solvers/implicit_rod/solver.hpp"
#include "solvers/mpm/measures.hpp"
#include "solvers/rigid/measures.hpp"
#include "solvers/rod/stable_step.hpp"

namespace lissom::kinds::rods {
namespace {

using config::Value;

/// Controls along straight legs lose nothing by being kept this many steps, and cost a card that
/// much less to fetch. Frames must then be many strides apart, or rounding would shorten the step.
constexpr int long_stride = 8;
constexpr int least_strides_per_frame = 4;
/// [s] Of `dt: auto` where nothing is stiff and nothing moves.
constexpr double idle_step = 1e-3;
/// The model, a frame's state and its measures.
constexpr double bytes_per_point = 1000;

bool has_dt(const Value& config) { return config.has("time") && config["time"].has("dt"); }

rod::Demands demands_of(const RodCase& from) {
  rod::Demands demands{.gravity = norm(from.model.gravity)};
  for (const Drive& drive : from.drives) {
    demands.force += norm(drive.force);
    demands.speed = std::max(demands.speed, drive.path.top_speed());
    demands.spin = std::max(demands.spin, drive.path.top_spin());
  }
  const coupled::Model& model = from.model;
  for (std::size_t b = 0; b < model.rigid.bodies.size(); ++b) {
    const rigid::Body& body = model.rigid.bodies[b];
    const geometry::Pose<double>& pose = model.rigid.start.bodies[b];
    demands.force += body.material.mass * demands.gravity;
    demands.speed =
        std::max(demands.speed, norm(pose.velocity) + norm(pose.spin) * body.bounds.diagonal() / 2);
  }
  for (std::size_t s = 0; s < model.mpm.bodies.size(); ++s) {
    const mpm::Body& body = model.mpm.bodies[s];
    demands.force +=
        model.mpm.materials[s].density * body.volume * body.particles * demands.gravity;
  }
  for (const mpm::Particle& particle : model.mpm.start.particles) {
    demands.speed = std::max(demands.speed, norm(particle.velocity));
  }
  return demands;
}

/// [m] From the highest particle to the floor, or else to the lowest vertex or particle.
double fall_of(const coupled::Model& model) {
  geometry::Bounds bounds = geometry::bounds_of(model.rods.start.positions);
  for (const mpm::Particle& particle : model.mpm.start.particles) bounds.include(particle.position);
  return model.rigid.floor ? bounds.high.z - model.rigid.floor->height : bounds.diagonal();
}

rod::StableStep stable_step_of(const RodCase& from) {
  const coupled::Model& model = from.model;
  const rod::Demands demands = demands_of(from);
  rod::StableStep step = rod::stable_step(model.rods, demands);
  const mpm::StableStep soft =
      mpm::stable_step(model.mpm, demands.speed + std::sqrt(2 * demands.gravity * fall_of(model)));
  if (soft.limit < step.limit) {
    step.limit = soft.limit;
    step.cause = soft.cause;
  }
  step.automatic =
      std::min({step.automatic, soft.automatic, rigid::longest_step(model.rigid, model.gravity)});
  return step;
}

/// [m] The last digit of a float there.
double digit_at(const Vec3<double>& place) {
  return norm(place) * std::numeric_limits<float>::epsilon();
}

/// The last digit of a float stretches each edge, which in stiff wire drowns the real tension. An
/// inextensible edge takes it back within one step.
void warn_of_noisy_tension(RodCase& into) {
  const rod::Model& model = into.model.rods;
  const rod::Demands demands = demands_of(into);
  const double dt = into.schedule.dt;
  double force = demands.force;
  for (const double mass : model.point_masses) force += demands.gravity * mass;
  double noise = 0;
  for (const rod::Rod& rod : model.rods) {
    for (int e = rod.first_edge; e < rod.first_edge + rod.edges(); ++e) {
      const rod::Edge& edge = model.edges[e];
      const double mass = model.sections[e].mass * edge.length;
      force += demands.gravity * mass;
      const double stiffness =
          rod.inextensible ? mass / (dt * dt) : model.sections[e].stretch / edge.length;
      noise = std::max(noise, stiffness * digit_at(model.start.positions[edge.to]));
    }
  }
  if (force == 0 || noise < force / 10) return;
  into.outline.warnings.push_back(fmt::format(
      "in single precision rounding alone gives tensions of {:.2g} N, beside a weight and loads of "
      "{:.2g} N; use precision: double",
      noise, force));
}

/// A step that moves a point by less than half a digit leaves it where it was.
void warn_of_lost_motion(RodCase& into) {
  double lost = 0;
  double speed = 1;
  const auto note = [&](double digit, double own) {
    const double least = digit / 2 / into.schedule.dt;
    if (own == 0 || least / own <= lost / speed) return;
    lost = least;
    speed = own;
  };
  const coupled::Model& model = into.model;
  for (const rod::Rod& rod : model.rods.rods) {
    double digit = 0;
    double fastest = 0;
    for (int v = rod.first_vertex; v < rod.first_vertex + rod.vertices; ++v) {
      digit = std::max(digit, digit_at(model.rods.start.positions[v]));
      fastest = std::max(fastest, norm(model.rods.start.velocities[v]));
    }
    note(digit, fastest);
  }
  for (const Drive& drive : into.drives) note(digit_at(drive.path.start), drive.path.top_speed());
  for (const geometry::Pose<double>& pose : model.rigid.start.bodies) {
    note(digit_at(pose.position), norm(pose.velocity));
  }
  if (lost < speed / 20) return;
  into.outline.warnings.push_back(fmt::format(
      "in single precision steps of {:.2g} s lose motion slower than about {:.2g} m/s, beside a "
      "speed of {:.2g} m/s; use precision: double",
      into.schedule.dt, lost, speed));
}

void find_explicit_step(const Value& config, RodCase& into) {
  const rod::StableStep stable = stable_step_of(into);
  into.step_limit = stable.limit;
  double dt = std::isinf(stable.automatic) ? idle_step : stable.automatic;
  const bool automatic = has_dt(config) && config["time"]["dt"].is("auto");
  if (has_dt(config) && !automatic && config["time"]["dt"].real() > stable.limit) {
    config["time"]["dt"].refuse(
        fmt::format("at most the stability limit of {:.3g} s, which {} sets; use auto, or "
                    "solver.method: implicit for longer steps",
                    stable.limit, stable.cause));
  }
  const auto is_straight = [](const Drive& drive) { return drive.path.is_straight(); };
  if (automatic && config["output"].has("interval") &&
      std::ranges::all_of(into.drives, is_straight)) {
    const double interval = config["output"]["interval"].real();
    const double strides = std::ceil(interval / (long_stride * dt));
    if (strides >= least_strides_per_frame) {
      // A hair longer, so that rounding cannot add a step to a frame.
      dt = interval / (long_stride * strides) * (1 + 1e-14);
      into.stride = long_stride;
    }
  }
  into.outline.automatic_dt = dt;
}

}  // namespace

double guess_duration(const Value& config, const RodCase& from) {
  if (!has_dt(config)) return 0;
  const Value time = config["time"];
  const double dt =
      time["dt"].is("auto") ? rod::stable_step(from.model.rods, {}).automatic : time["dt"].real();
  const double finite = std::isinf(dt) ? idle_step : dt;
  return time.has("steps") ? time["steps"].real() * finite : time["duration"].real() + finite;
}

void outline_steps(const Value& config, RodCase& into) {
  if (into.method == Method::symplectic) {
    find_explicit_step(config, into);
  } else if (const auto why = implicit_rod::why_explicit_only(into.model)) {
    (into.is_static() ? config["mode"] : config["solver"]["method"])
        .fail(fmt::format("{}; use mode dynamic and the explicit method", *why));
  } else if (into.is_static()) {
    if (config.has("time")) into.outline.warnings.emplace_back("time has no effect in mode static");
  } else if (has_dt(config) && config["time"]["dt"].is("auto")) {
    config["time"]["dt"].refuse("a number > 0, since the implicit method has no limit");
  }
  into.schedule = read_schedule(config, into.outline.automatic_dt);
  // A case without steps needs no dt.
  if (into.schedule.dt == 0) into.schedule.dt = into.outline.automatic_dt.value_or(idle_step);
  // Holds that never move give the same bits at any stride.
  const auto is_still = [](const Drive& drive) {
    return drive.role == Drive::Role::hold && drive.path.is_still();
  };
  if (into.method == Method::symplectic && into.schedule.every % long_stride == 0 &&
      std::ranges::all_of(into.drives, is_still)) {
    into.stride = long_stride;
  }
  if (into.method != Method::symplectic || into.precision != Precision::float32) return;
  warn_of_noisy_tension(into);
  warn_of_lost_motion(into);
}

void outline_size(RodCase& into) {
  const auto vertices = static_cast<double>(into.model.rods.vertices());
  Outline& outline = into.outline;
  const int particles = into.model.mpm.particles();
  outline.memory = {.each = bytes_per_point * (vertices + particles),
                    .cause = fmt::format("{} vertices", vertices)};
  if (particles > 0) outline.memory.cause += fmt::format(" and {} particles", particles);
  if (into.method != Method::symplectic) {
    outline.memory.each += implicit_rod::memory_needed(into.model);
    return;
  }
  const double simulation = coupled::memory_needed(into.model, into.precision);
  outline.memory.each += simulation;
  outline.max_batch = coupled::largest_batch(into.model);
  outline.batch_key = fmt::format("{} {}", into.stride, coupled::batch_key(into.model));
  if (into.parameters.empty()) return;
  const Schedule& schedule = into.schedule;
  const auto steps = static_cast<double>(schedule.steps);
  outline.memory.each +=
      simulation * (1 + 2 * std::sqrt(steps)) +
      steps / into.stride * static_cast<double>(into.drives.size() * sizeof(rod::Control));
  outline.memory.cause += fmt::format(" with a gradient through {} steps", schedule.steps);
  outline.batch_key += fmt::format(" {} {}", schedule.steps, schedule.every);
}

}  // namespace lissom::kinds::rods
