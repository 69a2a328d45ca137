#pragma once

// What pins and hands tell the solver. The handles are the pins, and then the vertices that each
// gripper holds.

#include <span>
#include <vector>

#include "studies/manipulation/hand.hpp"

namespace lissom::manipulation {

class Controls {
 public:
  /// Gives the task's model its handles. The task must outlive this.
  explicit Controls(Task& task);

  /// For each frame of a step from the vertices' `positions`. Without moves, held vertices stay.
  void fill(std::span<const Vec3<double>> positions, std::span<const HandMove> moves,
            std::vector<rod::Control>& controls) const;
  /// For one interval in which only the pins hold.
  void fill_released(std::span<const Vec3<double>> positions,
                     std::vector<rod::Control>& controls) const;
  /// From the derivatives by what fill() wrote, to those by one hand's placing after each frame.
  std::vector<Placing> undo(int gripper, const HandMove& move,
                            std::span<const rod::Control> by) const;

 private:
  void hold(std::span<const Vec3<double>> positions, int intervals,
            std::vector<rod::Control>& controls) const;

  const Task& task_;
  /// By gripper: its first handle, and the way to its second vertex at the grasp [m].
  std::vector<int> handles_;
  std::vector<Vec3<double>> edges_;
  /// share_left() after each frame.
  std::vector<double> shares_;
};

}  // namespace lissom::manipulation
