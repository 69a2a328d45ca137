#include "kinds/manipulation/agent/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kinds/manipulation/goal.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Key;
using config::Value;

constexpr std::array<const char*, 6> move_names{"dx", "dy", "dz", "rx", "ry", "rz"};

Key renamed(Key key, std::string name, std::string about) {
  key.name = std::move(name);
  key.about = std::move(about);
  return key;
}

GraspRange read_range(const Value& item, const manipulation::Task& task) {
  const std::vector<rod::Rod>& rods = task.model.rods.rods;
  const auto below = [](const Value& value, Index count, const char* things) {
    if (value.integer() >= count) {
      value.refuse(fmt::format("less than {}, the number of {}", count, things));
    }
    return static_cast<int>(value.integer());
  };
  const rod::Rod& rod = rods[below(item["rod"], std::ssize(rods), "rods")];
  const char* const vertices = "the rod's vertices";
  const int first = below(item["from"], rod.vertices, vertices);
  const int last = item.has("to") ? below(item["to"], rod.vertices, vertices) : rod.vertices - 1;
  if (last < first) item["to"].refuse(fmt::format("at least {}, which is from", first));
  return {below(item["gripper"], std::ssize(task.grippers), "grippers"), rod.first_vertex + first,
          rod.first_vertex + last};
}

Stage read_stage(const Value& item, const manipulation::Task& task) {
  const auto grippers = static_cast<int>(task.grippers.size());
  Stage stage;
  stage.about = item["about"].text();
  stage.steps = item.has("steps") ? static_cast<int>(item["steps"].integer()) : task.steps;
  stage.reward = read_reward(item["reward"], task.model, grippers);
  stage.done.success = read_success(item["done"], task.model, grippers);
  for (const Value& grasp : item["grasps"].items()) {
    const GraspRange range = read_range(grasp, task);
    if (std::ranges::count(stage.grasps, range.gripper, &GraspRange::gripper) > 0) {
      grasp["gripper"].refuse("a gripper that has no other grasp in this stage");
    }
    stage.grasps.push_back(range);
  }
  if (stage.grasps.empty()) item["grasps"].refuse("at least one grasp");
  return stage;
}

}  // namespace

Key plan_key() {
  using namespace config;
  const Key grasp =
      map("grasps", "Where the agent looks for a grasp. A gripper that is not listed rests.",
          {integer("gripper", "Counted from 0.").at_least(0),
           integer("rod", "Counted from 0.").at_least(0).or_default("0"),
           integer("from", "The first vertex of that rod.").at_least(0).or_default("0"),
           integer("to", "The last one; otherwise the tip.").at_least(0).optional()});
  const Key stage =
      map("stages", "In order.",
          {text("about", "What the stage is for, in words for a model."), list_of(grasp),
           integer("steps", "Otherwise the task's.").at_least(1).at_most(1e5).optional(),
           renamed(reward_key(), "reward", "What the optimiser raises in this stage."),
           renamed(success_key(), "done", "A stage is repeated until all of these hold.")});
  return map("plan", "Makes it a long task, which the agent solves in stages.",
             {text("about", "The goal, in words for a model."), list_of(stage),
              list_of(choice("moves", {move_names.begin(), move_names.end()},
                             "The numbers of a gripper's action that the optimiser sets."))
                  .or_default("[dx, dy, dz]"),
              real("settle", "s", "If above 0, only the reward this long after the release counts.")
                  .at_least(0)
                  .at_most(100)
                  .or_default("0"),
              flag("isolate", "Optimise a stage without the rods that it neither holds nor names.")
                  .or_default("false")})
      .optional();
}

Plan read_plan(const Value& plan, const manipulation::Task& task) {
  Plan result;
  result.about = plan["about"].text();
  result.settle = plan["settle"].real();
  result.isolates = plan["isolate"].flag();
  const std::vector<Value> moves = plan["moves"].items();
  for (int k = 0; k < std::ssize(move_names); ++k) {
    if (std::ranges::count(moves, move_names[k], &Value::text) > 0) result.moves.push_back(k);
  }
  if (result.moves.empty()) plan["moves"].refuse("at least one move");
  for (const Value& item : plan["stages"].items()) result.stages.push_back(read_stage(item, task));
  if (result.stages.empty()) plan["stages"].refuse("at least one stage");
  return result;
}

}  // namespace lissom::kinds::tasks
