#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

#include "store/moments.hpp"

namespace lissom::runner {

/// The statistics by which the training formats normalise: first and second differences of the
/// fluid's exported positions from frame to frame, not divided by time.
class Differences {
 public:
  /// `periods` has the length [m] of each periodic axis, and 0 for the others.
  explicit Differences(std::vector<double> periods);

  /// Takes the frames of each trajectory in order, each as [particles, dimensions].
  void add(Index frame, std::span<const float> fluid);
  /// vel_mean, vel_std, acc_mean and acc_std.
  nlohmann::ordered_json statistics() const;

 private:
  std::vector<double> periods_;
  std::vector<float> last_position_;
  std::vector<double> last_velocity_;
  store::Moments velocity_;
  store::Moments acceleration_;
};

}  // namespace lissom::runner
