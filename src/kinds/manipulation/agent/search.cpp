#include "kinds/manipulation/agent/search.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/manipulation/agent/stage_task.hpp"

namespace lissom::kinds::tasks {

std::vector<Grasps> propose_grasps(const manipulation::Task& task, const coupled::State& state,
                                   const Stage& stage, int count, RandomKey key) {
  // Roberts' sequence: any run of it covers the box evenly. Its steps are the powers of the root of
  // x^(d+1) = x + 1.
  const auto dimensions = static_cast<double>(stage.grasps.size());
  double root = 1;
  for (int k = 0; k < 40; ++k) root = std::pow(1 + root, 1 / (dimensions + 1));

  std::vector<Grasps> found;
  for (int draw = 0; draw < 64 * count && std::ssize(found) < count; ++draw) {
    Grasps grasps(task.grippers.size(), no_grasp);
    key.element = 0;
    double step = 1;
    for (const GraspRange& range : stage.grasps) {
      step /= root;
      ++key.element;
      const double share = std::fmod(uniform(key) + draw * step, 1.0);
      grasps[range.gripper] =
          range.first + static_cast<int>(share * (range.last - range.first + 1));
    }
    if (std::ranges::count(found, grasps) == 0 && !why_not(task, state, grasps)) {
      found.push_back(std::move(grasps));
    }
  }
  return found;
}

}  // namespace lissom::kinds::tasks
