#include "kinds/rod/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solvers/coupled/simulation.hpp"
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
constexpr double bytes_per_vertex = 1000;

bool has_dt(const Value& config) { return config.has("time") && config["time"].has("dt"); }

rod::Demands demands_of(const RodCase& from) {
  rod::Demands demands{.gravity = norm(from.model.gravity)};
  for (const Drive& drive : from.drives) {
    demands.force += norm(drive.force);
    demands.speed = std::max(demands.speed, drive.path.top_speed());
    demands.spin = std::max(demands.spin, drive.path.top_spin());
  }
  return demands;
}

void find_explicit_step(const Value& config, RodCase& into) {
  const rod::StableStep stable = rod::stable_step(into.model.rods, demands_of(into));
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

double longest_duration(const Value& config, const RodCase& from) {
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
  } else {
    config.fail("rods need mode dynamic and the explicit method");
  }
  into.schedule = read_schedule(config, into.outline.automatic_dt);
  // A case without steps needs no dt.
  if (into.schedule.dt == 0) into.schedule.dt = into.outline.automatic_dt.value_or(idle_step);
}

void outline_size(RodCase& into) {
  const auto vertices = static_cast<double>(into.model.rods.vertices());
  Outline& outline = into.outline;
  outline.memory = {.each = bytes_per_vertex * vertices,
                    .cause = fmt::format("{} vertices", vertices)};
  const double simulation = coupled::memory_needed(into.model, into.precision);
  outline.memory.each += simulation;
  outline.max_batch = coupled::largest_batch(into.model);
  outline.batch_key = fmt::format("{} {}", into.stride, coupled::batch_key(into.model));
  if (into.loss.empty()) return;
  const Schedule& schedule = into.schedule;
  const auto steps = static_cast<double>(schedule.steps);
  outline.memory.each +=
      simulation * (1 + 2 * std::sqrt(steps)) +
      steps / into.stride * static_cast<double>(into.drives.size() * sizeof(rod::Control));
  outline.memory.cause += fmt::format(" with a gradient through {} steps", schedule.steps);
  outline.batch_key += fmt::format(" {} {}", schedule.steps, schedule.every);
}

}  // namespace lissom::kinds::rods
