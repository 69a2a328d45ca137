#pragma once

#include <memory>

#include "studies/identification/observation.hpp"
#include "studies/identification/silhouette.hpp"

namespace lissom::identification {

/// Compares the rods' silhouette r with a mask m by their soft intersection over union,
/// sum(r m) / sum(r^2 + m^2 - r m), which is 1 only where they are equal. The miss is 1 less that.
/// The loss is the mean miss over a pyramid, whose coarse levels overlap however far off a rod is.
class Overlap final : public Observation {
 public:
  /// The mask has the size of the silhouette's pictures, and is not all zero.
  Overlap(std::shared_ptr<const Silhouette> silhouette, Picture mask);

  std::vector<double> residuals(Positions vertices) const override;
  std::vector<Vec3<double>> gradient(Positions vertices) const override;
  double miss(Positions vertices) const override;

 private:
  std::shared_ptr<const Silhouette> silhouette_;
  /// The mask's pyramid.
  std::vector<std::vector<float>> levels_;
};

}  // namespace lissom::identification
