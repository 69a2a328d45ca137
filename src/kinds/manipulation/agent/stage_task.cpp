#include "kinds/manipulation/agent/stage_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/rod_places.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {
namespace {

using manipulation::Quantity;
using manipulation::Task;
using manipulation::Things;

/// `change` gives things their new numbers, and says whether a quantity can still be taken of them.
/// Other terms and rules are dropped.
void renumber(Task& task, const auto& change) {
  const auto update = [&](auto& items) {
    auto all = std::exchange(items, {});
    for (auto& item : all) {
      manipulation::Measure& measure = item.measure;
      if (change(measure.of, measure.quantity) && change(measure.to, measure.quantity)) {
        items.push_back(std::move(item));
      }
    }
  };
  update(task.reward.terms);
  update(task.rules.success);
  update(task.rules.failure);
}

void remove_rod(Task& task, int number) {
  rod::Model& model = task.model.rods;
  const rod::Rod gone = model.rods[number];
  const auto cut = [](auto& items, Index first, Index count) {
    items.erase(items.begin() + first, items.begin() + first + count);
  };
  const auto is_gone = [&](int vertex) {
    return vertex >= gone.first_vertex && vertex < gone.first_vertex + gone.vertices;
  };
  const auto shift_vertex = [&](int& v) { v -= v > gone.first_vertex ? gone.vertices : 0; };
  const auto shift_edge = [&](int& e) { e -= e > gone.first_edge ? gone.edges() : 0; };

  cut(model.rods, number, 1);
  cut(model.point_masses, gone.first_vertex, gone.vertices);
  cut(model.start.positions, gone.first_vertex, gone.vertices);
  cut(model.start.velocities, gone.first_vertex, gone.vertices);
  cut(model.edges, gone.first_edge, gone.edges());
  cut(model.sections, gone.first_edge, gone.edges());
  cut(model.start.edges, gone.first_edge, gone.edges());
  for (Index h = std::ssize(model.hinges) - 1; h >= 0; --h) {
    if (!is_gone(model.hinges[h].vertex)) continue;
    cut(model.hinges, h, 1);
    cut(model.start.hinges, h, 1);
  }
  std::erase_if(task.pins, is_gone);

  for (rod::Rod& rod : model.rods) {
    shift_vertex(rod.first_vertex);
    shift_edge(rod.first_edge);
  }
  for (rod::Edge& edge : model.edges) {
    shift_vertex(edge.from);
    shift_vertex(edge.to);
  }
  for (rod::Hinge& hinge : model.hinges) {
    shift_vertex(hinge.vertex);
    shift_edge(hinge.before);
    shift_edge(hinge.after);
  }
  std::ranges::for_each(task.pins, shift_vertex);
  for (manipulation::Gripper& gripper : task.grippers) shift_vertex(gripper.vertex);
  renumber(task, [&](Things& things, Quantity /*quantity*/) {
    if (things.vertices > 0 && is_gone(things.first_vertex)) return false;
    shift_vertex(things.first_vertex);
    return true;
  });
}

}  // namespace

Task stage_task(const Task& whole, const coupled::State& state, const Grasps& grasps,
                const Stage& stage) {
  Task task = whole;
  manipulation::start_from(task, state);
  task.steps = stage.steps;
  task.release_wait = 0;
  task.shift = {};
  task.reward = stage.reward;
  task.rules.success = stage.done.success;
  task.grippers.clear();
  std::vector<int> numbers(grasps.size(), -1);
  for (std::size_t g = 0; g < grasps.size(); ++g) {
    if (grasps[g] == no_grasp) continue;
    numbers[g] = static_cast<int>(task.grippers.size());
    task.grippers.push_back(whole.grippers[g]);
    task.grippers.back().vertex = grasps[g];
  }
  renumber(task, [&](Things& things, Quantity quantity) {
    for (int& gripper : things.grippers) gripper = numbers[gripper];
    if (std::erase(things.grippers, -1) == 0) return true;
    const bool takes_any = quantity == Quantity::distance || quantity == Quantity::position ||
                           quantity == Quantity::surface_distance || quantity == Quantity::gap;
    return takes_any && things.count() > 0;
  });
  return task;
}

void isolate(Task& task) {
  for (int number = static_cast<int>(task.model.rods.rods.size()) - 1; number >= 0; --number) {
    const auto has = [&](int vertex) { return scene::rod_of(task.model.rods, vertex) == number; };
    const auto names = [&](const Things& some) {
      return some.vertices > 0 && has(some.first_vertex);
    };
    const auto uses = [&](const auto& it) { return names(it.measure.of) || names(it.measure.to); };
    if (std::ranges::none_of(task.grippers, has, &manipulation::Gripper::vertex) &&
        std::ranges::none_of(task.reward.terms, uses) &&
        std::ranges::none_of(task.rules.success, uses)) {
      remove_rod(task, number);
    }
  }
}

std::optional<std::string> why_not(const Task& whole, const coupled::State& state,
                                   const Grasps& grasps) {
  const Task task = stage_task(whole, state, grasps, {});
  std::vector<manipulation::Hand> hands;
  for (std::size_t g = 0; g < grasps.size(); ++g) {
    if (grasps[g] == no_grasp) continue;
    const auto own = static_cast<int>(hands.size());
    if (const auto why = manipulation::why_no_grasp(task, own)) {
      return fmt::format("the grasp of gripper {} {}", g, *why);
    }
    hands.push_back(manipulation::grasp(task, task.grippers[own], state.rods.positions));
  }
  const std::vector<geometry::Pose<double>> poses = manipulation::poses_of(hands);
  const manipulation::Sight sight{task.model, state, poses};
  std::vector<double> memory = task.rules.start(sight);
  const std::optional<int> broken = task.rules.watch(sight, memory);
  if (!broken) return std::nullopt;
  return "the grasp breaks the rule " + task.rules.failure[*broken].name;
}

}  // namespace lissom::kinds::tasks
