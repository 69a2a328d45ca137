#include "built_in_tasks.hpp"
#include "config/preset.hpp"
#include "kinds/manipulation/goal.hpp"
#include "kinds/manipulation/task.hpp"
#include "scene/coupled_scene.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::tasks {
namespace {

using namespace config;

Key grippers_key() {
  return list_of(map(
      "grippers", "Each is the hand of a Panda arm. It starts at its grasp, pointing down.",
      {scene::rod_number_key().or_default("0"),
       integer("vertex", "The one that it holds, counted from 0 along the rod."),
       choice("holds", {"vertex", "edge"},
              "With edge it also holds the next vertex, so that the rod turns with the hand.")
           .or_default("vertex"),
       vector("base", "m", "Where its arm stands. Without z, at z = 0."),
       real("heading_deg", "deg", "From x to the front of its arm. Otherwise it faces the grasp.")
           .at_least(-360)
           .at_most(360)
           .optional()}));
}

Key arms_key() {
  return map(
      "arms", "What all grippers have in common.",
      {real("lag", "s", "With which a hand follows its target.").at_least(0).or_default("0.1"),
       real("reach", "m", "A target stays within this of its arm's base.")
           .above(0)
           .at_most(10)
           .or_default("0.85"),
       real("lowest", "m", "A target cannot be lowered beyond this z.").or_default("0.03"),
       real("max_move", "m", "Of a target in one step.").above(0).at_most(1).or_default("0.01"),
       real("max_turn_deg", "deg", "Of a target about each axis in one step.")
           .above(0)
           .at_most(90)
           .or_default("0.1")});
}

Key solver_key() {
  return map("solver", "How the scene is stepped.",
             {real("dt", "s", "It divides step_time.").at_least(1e-9).or_default("2e-4"),
              integer("rounds", "Passes over contacts and inextensible edges in each dt.")
                  .at_least(1)
                  .at_most(1000)
                  .or_default("10"),
              scene::cell_key()});
}

Key tuning_key() {
  return map("tuning", "What the optimisers take where their own keys are not set.",
             {integer("episodes", "The budget.").at_least(1).at_most(1e9).or_default("20000"),
              integer("population", "Of CMA-ES.").at_least(2).at_most(1e6).optional(),
              integer("segment_steps", "Of CMA-ES.").at_least(1).at_most(1e6).or_default("10"),
              real("sigma", "m", "Of CMA-ES at the start.").above(0).or_default("0.05"),
              real("learning_rate", "m", "Of gradient descent.").above(0).or_default("1e-3")});
}

}  // namespace

Key task_key(const Keys& own) {
  Keys keys{
      vector3("gravity", "m/s^2", "A uniform acceleration.").or_default("[0, 0, -9.81]"),
      scene::rods_key(
          {list_of(integer("pinned", "Vertices that never move, counted from 0.")).optional()})};
  for (const Key& key : scene::body_keys()) keys.push_back(key);
  keys.insert(
      keys.end(),
      {scene::soft_bodies_key(), scene::contact_key(), solver_key(), grippers_key(), arms_key(),
       integer("steps", "Control steps in an episode.").at_least(1).at_most(1e5).or_default("100"),
       real("step_time", "s", "Of a control step.").above(0).at_most(10).or_default("0.02"),
       real("release_wait", "s",
            "If above 0, the grippers open after the last move, and that step is scored this much "
            "later.")
           .at_least(0)
           .at_most(100)
           .or_default("0"),
       vector3("shift", "m", "A shifted start moves all rods by up to this much each way.")
           .or_default("[0.05, 0.025, 0]"),
       reward_key(), success_key(), failure_key(), failure_rules_key(), tuning_key()});
  keys.insert(keys.end(), own.begin(), own.end());
  return with_presets(
      map("task", "The name of a built-in task, a file, or a map. See tasks.md.", std::move(keys)),
      built_in_tasks);
}

}  // namespace lissom::kinds::tasks
