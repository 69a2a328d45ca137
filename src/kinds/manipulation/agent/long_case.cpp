#include "kinds/manipulation/agent/long_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/error.hpp"
#include "formats/csv.hpp"
#include "kinds/manipulation/agent/answers.hpp"
#include "kinds/manipulation/optimizer_keys.hpp"
#include "kinds/manipulation/sources.hpp"
#include "kinds/manipulation/task.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;
using manipulation::Task;

/// A table of actions with a column of grasps for each gripper. A leg ends where they change.
std::vector<Leg> read_legs(const Value& file, const Task& task,
                           std::vector<std::string>& warnings) {
  std::vector<std::string> names(task.grippers.size());
  for (std::size_t g = 0; g < names.size(); ++g) names[g] = fmt::format("grasp_{}", g);
  const formats::NumberTable table = formats::read_numbers(file.file(), names);
  optimize::Problem problem = problem_of(task);
  problem.steps = static_cast<int>(table.lines.size());
  const std::vector<double> actions = read_actions(file, problem, warnings);
  // An export has a row for the last frame, which is no step.
  const bool is_export =
      !formats::find_columns(file.file(), {"action_0", "action_1"}).named.empty();
  if (is_export && problem.steps > 1) --problem.steps;

  std::vector<Leg> legs;
  auto number = table.values.begin();
  for (Index row = 0; row < problem.steps; ++row) {
    Grasps grasps(names.size());
    for (std::size_t g = 0; g < names.size(); ++g, ++number) {
      const int vertices = task.model.rods.vertices();
      if (*number != std::floor(*number) || *number < no_grasp || *number >= vertices) {
        throw InputError(
            fmt::format("{}:{}: {} is {}; expected a vertex from 0 to {}, or -1 for none",
                        file.file().string(), table.lines[row], names[g], *number, vertices - 1));
      }
      grasps[g] = static_cast<int>(*number);
    }
    if (legs.empty() || legs.back().grasps != grasps) legs.push_back({grasps, {}});
    const auto first = actions.begin() + row * problem.actions();
    legs.back().actions.insert(legs.back().actions.end(), first, first + problem.actions());
  }
  return legs;
}

/// Success is judged `release_wait` after the hands have let go, also where a table ends sooner.
void add_release(const Task& task, std::vector<Leg>& legs) {
  const bool ends_free = legs.back().grasps == rest(task, 0).grasps;
  if (task.release_wait == 0 || (ends_free && legs.size() == 1)) return;
  const int missing = release_steps(task) - (ends_free ? legs.back().steps() : 0);
  if (missing > 0) legs.push_back(rest(task, missing));
}

void refuse_what_needs_one_grasp(const Value& config) {
  const Value optimizer = config["optimizer"];
  const Value rollout = config["rollout"];
  const auto refuse_if = [](bool is_set, const Value& value) {
    if (!is_set) return;
    value.fail(
        fmt::format("{} is {}, which a task with a plan cannot take; task.plan=null makes it "
                    "one stage",
                    value.path(), value.node().summary()));
  };
  refuse_if(optimizer["name"].is("policy"), optimizer["name"]);
  if (optimizer.has("policy")) refuse_if(true, optimizer["policy"]);
  if (optimizer.has("actions")) refuse_if(!optimizer["name"].is("replay"), optimizer["actions"]);
  refuse_if(rollout["shifted"].flag(), rollout["shifted"]);
  refuse_if(rollout["noise"].real() > 0, rollout["noise"]);
  refuse_if(rollout["trials"].integer() > 0, rollout["trials"]);
}

/// Returns the most steps that the episode can have.
Index outline_agent(LongCase& into) {
  Assignment& assignment = into.assignment;
  assignment.optimizer = *into.search;
  optimize::Problem problem = problem_of(into.task);
  problem.steps = assignment.options.has_author()
                      ? longest_written_stage(into.task)
                      : std::ranges::max(assignment.plan.stages, {}, &Stage::steps).steps;
  outline_search(problem, into);
  into.outline.iterations = assignment.optimizer.rounds() * assignment.most_attempts();
  into.outline.is_random = true;
  return Index{assignment.most_attempts()} * (problem.steps + release_steps(into.task));
}

}  // namespace

std::unique_ptr<Case> read_long_case(const Value& config, const CaseContext& context) {
  auto read = std::make_unique<LongCase>();
  const Value optimizer = config["optimizer"];
  Outline& outline = read->outline;
  refuse_what_needs_one_grasp(config);
  read->task = read_task(config["task"], optimizer["name"].text(), outline.warnings);
  const Task& task = read->task;
  read->settings = read_environment(optimizer, context.precision);
  read->search = read_search(optimizer, task, context);
  read->assignment.plan = read_plan(config["task"]["plan"], task);
  read->assignment.options = read_agent(config, context, outline.warnings);
  outline_task(task, outline);

  Index steps = 0;
  if (read->search) {
    steps = outline_agent(*read);
  } else if (optimizer["name"].is("idle")) {
    int planned = 0;
    for (const Stage& stage : read->assignment.plan.stages)
      planned += stage.steps + release_steps(task);
    read->legs = {rest(task, planned)};
  } else if (optimizer.has("actions")) {
    read->legs = read_legs(optimizer["actions"], task, outline.warnings);
    add_release(task, read->legs);
  } else {
    optimizer["name"].fail("missing key optimizer.actions, which replay needs");
  }
  steps = std::transform_reduce(read->legs.begin(), read->legs.end(), steps, std::plus(),
                                std::mem_fn(&Leg::steps));
  outline.episode = {task.step_time(), steps};
  // Each frame of the episode and of the idle one is kept.
  constexpr double bytes_of_a_vertex = 2 * 200;
  outline.memory.each +=
      bytes_of_a_vertex * task.model.rods.vertices() * static_cast<double>(steps);
  outline.memory.cause +=
      fmt::format("{}an episode of up to {} steps", read->search ? " and " : "", steps);
  return read;
}

}  // namespace lissom::kinds::tasks
