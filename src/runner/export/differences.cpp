#include "runner/export/differences.hpp"

#include <algorithm>
#include <cmath>

#include "runner/folder/json.hpp"

namespace lissom::runner {
namespace {

/// Readers divide by it, so that of a component which never changes is 1, as in LagrangeBench.
std::vector<double> divisor(const store::Moments& moments) {
  std::vector<double> deviation = moments.deviation();
  std::ranges::replace_if(deviation, [](double value) { return value < 1e-7; }, 1.0);
  return deviation;
}

}  // namespace

Differences::Differences(std::vector<double> periods)
    : periods_(std::move(periods)),
      velocity_(store::Moments::of<double>(nullptr, 0, std::ssize(periods_))),
      acceleration_(velocity_) {}

void Differences::add(Index frame, std::span<const float> fluid) {
  const Index dimensions = std::ssize(periods_);
  const Index count = std::ssize(fluid) / dimensions;
  if (frame > 0) {
    std::vector<double> velocity(fluid.size());
    std::vector<double> acceleration(fluid.size());
    for (Index axis = 0; axis < dimensions; ++axis) {
      const double period = periods_[axis];
      for (Index i = axis; i < std::ssize(fluid); i += dimensions) {
        velocity[i] = static_cast<double>(fluid[i]) - static_cast<double>(last_position_[i]);
        if (period > 0) velocity[i] -= period * std::round(velocity[i] / period);
        if (frame > 1) acceleration[i] = velocity[i] - last_velocity_[i];
      }
    }
    velocity_.add(store::Moments::of(velocity.data(), count, dimensions));
    if (frame > 1) acceleration_.add(store::Moments::of(acceleration.data(), count, dimensions));
    last_velocity_ = std::move(velocity);
  }
  last_position_.assign(fluid.begin(), fluid.end());
}

Json Differences::statistics() const {
  return {{"vel_mean", velocity_.mean},
          {"vel_std", divisor(velocity_)},
          {"acc_mean", acceleration_.mean},
          {"acc_std", divisor(acceleration_)}};
}

}  // namespace lissom::runner
