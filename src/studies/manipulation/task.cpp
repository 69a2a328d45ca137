#include "studies/manipulation/task.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solvers/rod/measures.hpp"
#include "studies/manipulation/hand.hpp"

namespace lissom::manipulation {

void start_from(Task& task, const coupled::State& state) {
  task.model.rods.start = state.rods;
  task.model.rigid.start = state.rigid;
  task.model.mpm.start = state.mpm;
}

int second_vertex(const rod::Model& rods, const Gripper& gripper) {
  const auto [before, after] = rod::edges_at(rods, gripper.vertex);
  return after >= 0 ? rods.edges[after].to : rods.edges[before].from;
}

std::vector<int> held_vertices(const rod::Model& rods, const Gripper& gripper) {
  if (!gripper.holds_edge) return {gripper.vertex};
  return {gripper.vertex, second_vertex(rods, gripper)};
}

std::optional<std::string> why_no_grasp(const Task& task, int gripper) {
  const rod::Model& rods = task.model.rods;
  const Gripper& own = task.grippers[gripper];
  if (own.vertex < 0 || own.vertex >= rods.vertices()) return "is on no rod";
  for (const int vertex : held_vertices(rods, own)) {
    if (std::ranges::count(task.pins, vertex) > 0) return "holds a vertex that is pinned";
    for (int other = 0; other < gripper; ++other) {
      if (std::ranges::count(held_vertices(rods, task.grippers[other]), vertex) == 0) continue;
      return fmt::format("holds a vertex that gripper {} holds", other);
    }
  }
  const double distance = norm(rods.start.positions[own.vertex] - own.arm.base);
  if (distance > task.reach) {
    return fmt::format("is {:.3g} m from its base, beyond the reach of {:g} m", distance,
                       task.reach);
  }
  if (arm_agrees(own, grasp(task, own, rods.start.positions))) return std::nullopt;
  return fmt::format(
      "is {:.3g} m from its base, where the limits of its joints keep the hand from it", distance);
}

}  // namespace lissom::manipulation
