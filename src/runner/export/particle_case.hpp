#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/case_reader.hpp"

namespace lissom::runner {

/// An axis-aligned box [m].
struct Bounds {
  std::vector<double> min;
  std::vector<double> max;

  /// Grows to hold `other` too.
  void include(const Bounds& other);
  bool operator==(const Bounds&) const = default;
};

/// The acceleration gravity − strength·r/√(r·r + softening²), where r = x − center.
struct Forces {
  std::vector<double> gravity;
  /// Empty without central gravity.
  std::vector<double> center;
  double strength = 0;
  double softening = 0;

  bool operator==(const Forces&) const = default;
};

/// What a case of a particle fluid stores besides its positions.
struct ParticleScene {
  Index dimensions = 0;
  /// The evenly spaced ones.
  Index frames = 0;
  Index steps_per_frame = 0;
  /// [s], between frames.
  double interval = 0;
  double spacing = 0;
  double viscosity = 0;
  /// Its inner faces, at rest.
  std::optional<Bounds> tank;
  bool tank_moves = false;
  std::vector<bool> periodic;
  Forces forces;
  Index fluid = 0;
  Index walls = 0;
  Index moving_walls = 0;

  Index particles() const { return fluid + walls + moving_walls; }
  bool is_periodic() const;
};

/// A stored case of a particle fluid, a frame at a time.
class ParticleCase {
 public:
  /// Refuses a case that failed, or that lacks an array which the training formats need.
  ParticleCase(Index number, const store::CaseReader& stored);

  Index number() const { return number_; }
  const ParticleScene& scene() const { return scene_; }
  /// [particles, dimensions]: the fluid, the still walls, and then the moving ones.
  std::vector<double> positions(Index frame) const;

 private:
  Index number_;
  store::h5::Handle fluid_;
  std::optional<store::h5::Handle> moving_walls_;
  std::vector<double> walls_;
  ParticleScene scene_;
};

}  // namespace lissom::runner
