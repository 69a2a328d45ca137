#pragma once

#include <span>
#include <vector>

#include "math/vec3.hpp"

namespace lissom::identification {

using Positions = std::span<const Vec3<double>>;

/// What was seen of the rods at one instant. Its loss is the sum of its squared residuals.
class Observation {
 public:
  Observation() = default;
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;
  virtual ~Observation() = default;

  /// As many for any positions of the vertices.
  virtual std::vector<double> residuals(Positions vertices) const = 0;
  /// The derivative of the loss by each vertex.
  virtual std::vector<Vec3<double>> gradient(Positions vertices) const = 0;
  /// The misfit as people measure it.
  virtual double miss(Positions vertices) const = 0;
};

}  // namespace lissom::identification
