#include "kinds/manipulation/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "config/emit.hpp"
#include "kinds/manipulation/agent/long_case.hpp"
#include "kinds/manipulation/optimizer_keys.hpp"
#include "kinds/manipulation/sources.hpp"
#include "kinds/manipulation/task.hpp"
#include "scene/values.hpp"
#include "solvers/coupled/simulation.hpp"
#include "studies/manipulation/gaps.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;
using optimize::Method;

config::Key rollout_key() {
  using namespace config;
  return map(
      "rollout", "How actions or a policy are played. A search takes only `trials`.",
      {flag("shifted", "Shifts the start as training does, differently for each sample.")
           .or_default("false"),
       real("noise", "1", "The deviation of what is added to each action, as a share of its limit.")
           .at_least(0)
           .at_most(100)
           .or_default("0"),
       integer("noise_steps", "Steps for which a draw of the noise is kept.")
           .at_least(1)
           .at_most(1e6)
           .or_default("10"),
       integer("trials",
               "Plays it from this many shifted starts too, for the metrics shifted_success and "
               "shifted_return.")
           .at_least(0)
           .at_most(1e9)
           .or_default("0")});
}

void read_rollout(const Value& key, const CaseContext& context, TaskCase& into) {
  Rollout& rollout = into.rollout;
  rollout.start = {key["shifted"].flag(), context.seed, context.sample};
  rollout.noise = key["noise"].real();
  rollout.noise_steps = static_cast<int>(key["noise_steps"].integer());
  rollout.trials = key["trials"].integer();
  const bool varies = rollout.start.is_shifted || rollout.noise > 0;
  if (varies && into.search) {
    key[rollout.noise > 0 ? "noise" : "shifted"].fail(
        "a search shows its best episode; for noise or a shifted start, set optimizer.name to "
        "replay or policy");
  }
  if ((rollout.start.is_shifted || rollout.trials > 0) && norm(into.task.shift) == 0) {
    into.outline.warnings.emplace_back("the task has no shift, so all its starts are the same");
  }
  into.outline.is_random = varies || (into.search && into.search->method != Method::gd);
}

/// Refuses a start that the scene would not take as its own.
void check_shifted(const Value& key, const manipulation::Task& task, const Vec3<double>& shift) {
  const auto refuse = [&](const std::string& fault) {
    key.fail(fmt::format("a start shifted by {} {}; expected a smaller {}",
                         scene::point_text(shift), fault, key.path()));
  };
  coupled::State state = task.model.start();
  manipulation::Things solids{.floor = task.model.rigid.floor.has_value()};
  solids.bodies.resize(task.model.rigid.bodies.size());
  std::iota(solids.bodies.begin(), solids.bodies.end(), 0);
  for (Vec3<double>& position : state.rods.positions) {
    position += shift;
    if (surface_distance(position, solids, {task.model, state, {}}) < 0) {
      refuse("has a rod inside a body or the floor, at " + scene::point_text(position));
    }
  }
  for (int g = 0; g < std::ssize(task.grippers); ++g) {
    const manipulation::Gripper& gripper = task.grippers[g];
    if (!arm_agrees(gripper, grasp(task, gripper, state.rods.positions))) {
      refuse(fmt::format("is beyond the arm of gripper {}", g));
    }
  }
}

void check_furthest_shifts(const Value& key, const manipulation::Task& task) {
  const auto sides = [](double most) {
    return most == 0 ? std::vector{0.0} : std::vector{most, -most};
  };
  for (const double x : sides(task.shift.x)) {
    for (const double y : sides(task.shift.y)) {
      for (const double z : sides(task.shift.z)) check_shifted(key, task, {x, y, z});
    }
  }
}

void read_source(const Value& optimizer, const optimize::Problem& problem, Index seed,
                 TaskCase& into) {
  const Value name = optimizer["name"];
  const auto takes = [&](const char* key, bool can, bool must) {
    if (must && !optimizer.has(key)) {
      name.fail(fmt::format("missing key optimizer.{}, which {} needs", key, name.text()));
    }
    if (!can && optimizer.has(key)) {
      into.outline.warnings.push_back(
          fmt::format("optimizer.{} has no effect on {}", key, name.text()));
    }
    return can && optimizer.has(key);
  };
  into.rollout.actions.resize(Index{problem.steps} * problem.actions());
  if (takes("actions", name.is("replay") || name.is("cmaes") || name.is("gd"), name.is("replay"))) {
    (into.search ? into.search->initial : into.rollout.actions) =
        read_actions(optimizer["actions"], problem, into.outline.warnings);
  }
  if (takes("policy", name.is("policy"), name.is("policy"))) {
    into.rollout.policy = read_policy(optimizer, problem, seed);
  }
}

/// Of a network with these hidden layers, about.
double weights_in(double inputs, const std::vector<int>& layers) {
  double count = inputs;
  for (const double width : layers) count += width * (std::exchange(inputs, width) + 1);
  return count;
}

}  // namespace

void outline_search(const optimize::Problem& problem, TaskCase& into) {
  const optimize::Settings& search = *into.search;
  const int population = search.episodes_per_round();
  Outline& outline = into.outline;
  outline.iterations = search.rounds();
  outline.max_ranks = population;
  outline.product_bytes += 56 * static_cast<double>(search.rounds());

  // The steps that a gradient goes through, and the bytes that each rank holds for the method.
  int recorded = search.method == Method::gd ? problem.steps : 0;
  const double round_steps = static_cast<double>(population) * problem.steps;
  double own = 16 * round_steps * problem.actions();
  if (search.method == Method::cmaes) {
    const int segments = (problem.steps - 1) / search.cmaes.segment_steps + 1;
    own += 40 * std::pow(static_cast<double>(segments) * problem.actions(), 2);
  }
  if (const auto& learner = search.learner) {
    const double inputs = problem.observations;
    const double actor = weights_in(inputs, learner->layers);
    outline.product_bytes += 8 * actor;
    own += 100 * (actor + weights_in(inputs, learner->critic_layers));
    if (search.method == Method::sac) {
      // A checkpoint holds three more copies of the buffer for a moment.
      own += 16 * inputs *
             std::min(std::max<double>(learner->buffer, round_steps),
                      round_steps * static_cast<double>(search.rounds()));
    } else {
      own += 12 * inputs * round_steps;
      if (search.method != Method::ppo) recorded = std::min(learner->window, problem.steps);
    }
  }
  outline.memory = {
      .divided = population * environment_bytes(into.task, into.settings.precision, recorded),
      .each = own,
      .cause = fmt::format("rounds of {} episodes", population)};
}

config::Keys manipulation_keys() {
  return {task_key({plan_key()}), optimizer_key(), agent_key(), rollout_key()};
}

std::unique_ptr<Case> read_task_case(const Value& config, const CaseContext& context) {
  if (config["task"].has("plan")) return read_long_case(config, context);
  if (config.has("agent")) config["agent"].fail("agent is for a task that has a plan");
  auto read = std::make_unique<TaskCase>();
  const Value optimizer = config["optimizer"];
  Outline& outline = read->outline;
  read->task = read_task(config["task"], optimizer["name"].text(), outline.warnings);
  const manipulation::Task& task = read->task;
  const optimize::Problem problem = problem_of(task);
  read->settings = read_environment(optimizer, context.precision);
  read->search = read_search(optimizer, task, context);
  read_source(optimizer, problem, config["seed"].integer(), *read);
  read_rollout(config["rollout"], context, *read);
  const bool trains = read->search && optimize::learns_policy(read->search->method);
  if (trains || read->rollout.start.is_shifted || read->rollout.trials > 0) {
    check_furthest_shifts(config["task"]["shift"], task);
  }

  outline_task(task, outline);
  outline.episode = {task.step_time(), task.steps};
  outline.product_bytes = 8.0 * (task.steps + 1) * (problem.observations + problem.actions());
  if (read->search) {
    outline_search(problem, *read);
  } else {
    outline.max_batch = coupled::largest_batch(task.model);
    outline.batch_key = optimizer["name"].text() + config::emit_value(config["task"].node());
    outline.memory = {.each = environment_bytes(task, context.precision), .cause = "an episode"};
  }
  return read;
}

std::unique_ptr<manipulation::TaskEnvironments> environments_of(const TaskCase& from,
                                                                const JobContext& context) {
  manipulation::Settings settings = from.settings;
  settings.processor = context.processor;
  return make_environments(from.task, settings, context.counters);
}

}  // namespace lissom::kinds::tasks
