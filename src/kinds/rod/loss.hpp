#pragma once

#include <algorithm>
#include <vector>

#include "base/index.hpp"
#include "config/key.hpp"
#include "config/value.hpp"
#include "job/schedule.hpp"
#include "scene/path.hpp"
#include "solvers/coupled/model.hpp"

namespace lissom::kinds::rods {

/// One term of a loss: `weight` times the mean, over some frames, of a squared distance.
struct Target {
  enum class Of : unsigned char { vertex, body, soft_body };

  Of of = Of::vertex;
  int number = 0;
  double weight = 1;
  /// Where it should be.
  scene::Path path;
  /// The frames that count.
  Index first_frame = 0;
  Index last_frame = 0;

  Vec3<double> position(const coupled::Model& model, const coupled::State& state) const;
  /// Adds the derivative by the state that follows from one by position().
  void add_adjoint(const coupled::Model& model, const Vec3<double>& by_position,
                   coupled::State& by_state) const;
};

using Loss = std::vector<Target>;

config::Key gradient_key();
Loss read_loss(const config::Value& gradient, const coupled::Model& model,
               const Schedule& schedule);

inline Index step_of_frame(const Schedule& schedule, Index frame) {
  return std::min(frame * schedule.every, schedule.steps);
}

inline double time_of_frame(const Schedule& schedule, Index frame) {
  return static_cast<double>(step_of_frame(schedule, frame)) * schedule.dt;
}

}  // namespace lissom::kinds::rods
