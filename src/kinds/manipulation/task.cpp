#include "kinds/manipulation/task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinds/manipulation/goal.hpp"
#include "scene/coupled_scene.hpp"
#include "scene/rod_places.hpp"
#include "scene/values.hpp"
#include "solvers/mpm/measures.hpp"
#include "solvers/rod/stable_step.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;
using manipulation::Task;

constexpr double degree = std::numbers::pi / 180;
/// Steps of dt for which a hand keeps its velocity, where they divide a control step.
constexpr int usual_stride = 5;
constexpr double most_substeps = 1e5;
constexpr double most_waiting_steps = 1e9;

int read_vertex(const Value& vertex, int number, const scene::CoupledScene& scene) {
  const rod::Rod& rod = scene.model.rods.rods[number];
  if (vertex.integer() < 0 || vertex.integer() >= rod.vertices) {
    vertex.refuse(
        fmt::format("a vertex of {}, from 0 to {}", scene.names[number], rod.vertices - 1));
  }
  return rod.first_vertex + static_cast<int>(vertex.integer());
}

std::vector<int> read_pins(std::span<const scene::DrawnRod> drawn,
                           const scene::CoupledScene& scene) {
  std::vector<int> pins;
  for (int number = 0; number < std::ssize(drawn); ++number) {
    for (const Value& key : scene::items_of(drawn[number].key, "pinned")) {
      const int vertex = read_vertex(key, number, scene);
      if (std::ranges::count(pins, vertex) > 0) key.refuse("each vertex only once");
      pins.push_back(vertex);
    }
  }
  return pins;
}

manipulation::Gripper read_gripper(const Value& key, const scene::CoupledScene& scene) {
  manipulation::Gripper gripper;
  const rod::Model& rods = scene.model.rods;
  gripper.vertex = read_vertex(key["vertex"], scene::read_rod_number(key["rod"], rods), scene);
  gripper.holds_edge = key["holds"].is("edge");
  const std::vector<Value> base = key["base"].items();
  gripper.arm.base = {base[0].real(), base[1].real(), base.size() > 2 ? base[2].real() : 0};
  const Vec3<double> out = rods.start.positions[gripper.vertex] - gripper.arm.base;
  gripper.arm.heading =
      key.has("heading_deg") ? key["heading_deg"].real() * degree : std::atan2(out.y, out.x);
  return gripper;
}

void read_timing(const Value& key, Task& task) {
  const Value dt = key["solver"]["dt"];
  task.dt = dt.real();
  const double ratio = key["step_time"].real() / task.dt;
  if (std::abs(ratio - std::round(ratio)) > 1e-9 * ratio || ratio > most_substeps) {
    dt.refuse(fmt::format("step_time, which is {:g} s, divided by a whole number up to {:g}",
                          key["step_time"].real(), most_substeps));
  }
  const auto substeps = static_cast<int>(std::round(ratio));
  task.stride = usual_stride;
  while (substeps % task.stride != 0) --task.stride;
  task.frames = substeps / task.stride;
  task.steps = static_cast<int>(key["steps"].integer());
  task.release_wait = key["release_wait"].real();
  if (task.release_wait / task.dt > most_waiting_steps) {
    key["release_wait"].refuse(fmt::format("at most {:g} times solver.dt", most_waiting_steps));
  }

  const rod::StableStep rods =
      rod::stable_step(task.model.rods, {.gravity = norm(task.model.gravity)});
  const mpm::StableStep soft = mpm::stable_step(task.model.mpm, 0);
  if (task.dt > std::min(rods.limit, soft.limit)) {
    dt.refuse(fmt::format("at most the stability limit of {:.3g} s, which {} sets",
                          std::min(rods.limit, soft.limit),
                          rods.limit < soft.limit ? rods.cause : soft.cause));
  }
}

void read_arms(const Value& key, Task& task) {
  task.lag = key["lag"].real();
  task.reach = key["reach"].real();
  task.lowest = key["lowest"].real();
  task.most_move = key["max_move"].real();
  task.most_turn = key["max_turn_deg"].real() * degree;
}

void check_grippers(const Value& key, const Task& task) {
  const std::vector<Value> keys = key["grippers"].items();
  if (keys.empty()) key["grippers"].refuse("at least one gripper");
  for (int g = 0; g < std::ssize(keys); ++g) {
    const manipulation::Gripper& gripper = task.grippers[g];
    if (const auto why = why_no_grasp(task, g)) {
      keys[g].fail(fmt::format("{}, at {}, {}", keys[g].path(),
                               scene::point_text(task.model.rods.start.positions[gripper.vertex]),
                               *why));
    }
    if (task.lowest >= gripper.arm.base.z + task.reach) {
      key["arms"]["lowest"].refuse(fmt::format("a height that {} can reach", keys[g].path()));
    }
  }
}

}  // namespace

Task read_task(const Value& key, std::string_view optimizer, std::vector<std::string>& warnings) {
  scene::CoupledScene scene;
  scene.model.gravity = scene::read_vector(key["gravity"]);
  scene.model.rounds = static_cast<int>(key["solver"]["rounds"].integer());
  // A task is the same for every seed.
  const std::vector<scene::DrawnRod> drawn = scene::read_rods(key["rods"], {});
  scene::add_rods(drawn, scene);
  scene::read_contact(key["contact"], scene, warnings);
  scene::read_soft_bodies(key, scene, warnings);
  scene::read_bodies(key, scene, warnings);

  Task task;
  task.pins = read_pins(drawn, scene);
  for (const Value& gripper : key["grippers"].items()) {
    task.grippers.push_back(read_gripper(gripper, scene));
  }
  task.model = std::move(scene.model);
  task.shapes = std::move(scene.shapes);
  read_timing(key, task);
  read_arms(key["arms"], task);
  check_grippers(key, task);
  task.shift = scene::read_vector(key["shift"]);

  const auto grippers = static_cast<int>(task.grippers.size());
  task.reward = read_reward(key["reward"], task.model, grippers);
  if (key["failure_rules"].is("uniform")) optimizer = "";
  task.rules = {.success = read_success(key["success"], task.model, grippers),
                .failure = read_failure(key["failure"], task.model, grippers, optimizer)};
  const Value tuning = key["tuning"];
  task.tuning = {
      .episodes = tuning["episodes"].integer(),
      .population = tuning.has("population") ? static_cast<int>(tuning["population"].integer()) : 0,
      .segment_steps = static_cast<int>(tuning["segment_steps"].integer()),
      .sigma = tuning["sigma"].real(),
      .learning_rate = tuning["learning_rate"].real()};
  return task;
}

}  // namespace lissom::kinds::tasks
