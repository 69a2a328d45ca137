#include "studies/manipulation/controls.hpp"

namespace lissom::manipulation {

using Vector = Vec3<double>;

Controls::Controls(Task& task) : task_(task) {
  rod::Model& rods = task.model.rods;
  rods.handles.clear();
  for (const int pin : task.pins) rods.handles.push_back({.vertex = pin});
  for (const Gripper& gripper : task.grippers) {
    handles_.push_back(static_cast<int>(rods.handles.size()));
    for (const int vertex : held_vertices(rods, gripper))
      rods.handles.push_back({.vertex = vertex});
    edges_.push_back(rods.start.positions[second_vertex(rods, gripper)] -
                     rods.start.positions[gripper.vertex]);
  }
  for (int k = 1; k <= task.frames; ++k) shares_.push_back(share_left(task, k));
}

void Controls::hold(std::span<const Vector> positions, int intervals,
                    std::vector<rod::Control>& controls) const {
  controls.clear();
  for (int k = 0; k < intervals; ++k) {
    for (const rod::Handle& handle : task_.model.rods.handles) {
      rod::Control& control = controls.emplace_back();
      control.position = positions[handle.vertex];
      control.grip = 1;
    }
  }
}

void Controls::fill(std::span<const Vector> positions, std::span<const HandMove> moves,
                    std::vector<rod::Control>& controls) const {
  hold(positions, task_.frames, controls);
  const std::size_t each = task_.model.rods.handles.size();
  for (std::size_t g = 0; g < moves.size(); ++g) {
    for (std::size_t k = 0; k < shares_.size(); ++k) {
      const auto [position, turn] = moves[g].at(shares_[k]);
      const std::size_t first = k * each + handles_[g];
      controls[first].position = position;
      if (!task_.grippers[g].holds_edge) continue;
      controls[first + 1].position = position + geometry::rotation_by(turn).apply(edges_[g]);
    }
  }
}

void Controls::fill_released(std::span<const Vector> positions,
                             std::vector<rod::Control>& controls) const {
  hold(positions, 1, controls);
  for (std::size_t h = task_.pins.size(); h < controls.size(); ++h) controls[h].grip = 0;
}

std::vector<Placing> Controls::undo(int gripper, const HandMove& move,
                                    std::span<const rod::Control> by) const {
  std::vector<Placing> by_frames(shares_.size());
  for (std::size_t k = 0; k < shares_.size(); ++k) {
    const std::size_t first = k * task_.model.rods.handles.size() + handles_[gripper];
    by_frames[k].position = by[first].position;
    if (!task_.grippers[gripper].holds_edge) continue;
    const Vector& by_second = by[first + 1].position;
    by_frames[k].position += by_second;
    by_frames[k].turn = slope_by_turn(move.at(shares_[k]).turn, edges_[gripper], by_second);
  }
  return by_frames;
}

}  // namespace lissom::manipulation
