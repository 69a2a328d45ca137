#include "job/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "job/mode.hpp"

namespace lissom {
namespace {

/// 0.3 / 0.1 is a little below 3, and 1.1 / 0.1 a little above 11.
constexpr double rounding_slack = 1e-9;

Index steps_to_cover(const config::Value& span, double dt) {
  const double steps = std::ceil(span.real() / dt - rounding_slack);
  if (!(steps <= max_steps)) span.refuse(fmt::format("at most {:g} steps of {} s", max_steps, dt));
  return static_cast<Index>(steps);
}

}  // namespace

Schedule iteration_schedule(const config::Value& root, Index iterations) {
  const config::Value output = root["output"];
  if (root.has("time")) root["time"].fail("training has no time; set training.updates instead");
  if (!output.has("every") || output["every"].integer() != 1) {
    output[output.has("every") ? "every" : "interval"].fail(
        "training has no frames to space; set training.record_every instead");
  }
  return {.dt = 1, .steps = iterations, .every = std::max<Index>(iterations, 1)};
}

Schedule episode_schedule(const config::Value& root, Index iterations, double dt, Index steps) {
  const Schedule schedule{.dt = dt, .steps = steps, .every = 1, .lead = iterations};
  // The episode of a fit is its scene's own motion, which `time` and `output` describe.
  if (root.has("identify")) return schedule;
  const config::Value output = root["output"];
  if (root.has("time")) root["time"].fail("the task sets the length of an episode; leave time out");
  if (!output.has("every") || output["every"].integer() != 1) {
    output[output.has("every") ? "every" : "interval"].fail(
        "each step of an episode is a frame; choose output.fields to store less");
  }
  return schedule;
}

Schedule read_schedule(const config::Value& root, std::optional<double> automatic_dt) {
  if (is_static(root)) return {.dt = 1, .steps = 1};
  if (!root.has("time")) root.fail("missing key; expected time.steps or time.duration");
  const config::Value time = root["time"];
  const config::Value output = root["output"];
  if (!time.has("dt")) {
    if (time[time.has("steps") ? "steps" : "duration"].real() == 0) return {};
    time.fail("missing key time.dt; expected the time step, a number > 0");
  }
  const bool automatic = time["dt"].is("auto");
  if (automatic && !automatic_dt) {
    time["dt"].refuse(
        fmt::format("a number > 0, since kind {} computes no limit", root["kind"].text()));
  }

  Schedule schedule;
  schedule.dt = automatic ? *automatic_dt : time["dt"].real();
  if (output.has("every")) {
    schedule.every = output["every"].integer();
  } else {
    const config::Value interval = output["interval"];
    const double ratio = interval.real() / schedule.dt;
    if (automatic) {
      schedule.every = std::max<Index>(steps_to_cover(interval, schedule.dt), 1);
      schedule.dt = interval.real() / static_cast<double>(schedule.every);
    } else if (ratio <= max_steps && std::abs(ratio - std::round(ratio)) < rounding_slack * ratio) {
      schedule.every = std::llround(ratio);
    } else {
      interval.refuse(fmt::format("a whole multiple of time.dt, which is {}", schedule.dt));
    }
  }
  schedule.steps =
      time.has("steps") ? time["steps"].integer() : steps_to_cover(time["duration"], schedule.dt);
  return schedule;
}

}  // namespace lissom
