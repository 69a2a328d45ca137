#include "studies/identification/overlap.hpp"

#include <cmath>

namespace lissom::identification {
namespace {

/// The miss is apart / joint.
struct Areas {
  double apart = 0;
  double joint = 0;
};

Areas areas_of(const Picture& drawn, const std::vector<float>& mask) {
  Areas areas;
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    const double difference = drawn.values[pixel] - mask[pixel];
    areas.apart += difference * difference;
    areas.joint += difference * difference + drawn.values[pixel] * mask[pixel];
  }
  return areas;
}

}  // namespace

Overlap::Overlap(std::shared_ptr<const Silhouette> silhouette, Picture mask)
    : silhouette_(std::move(silhouette)) {
  for (const Picture& level : pyramid_of(std::move(mask))) {
    levels_.emplace_back(level.values.begin(), level.values.end());
  }
}

std::vector<double> Overlap::residuals(Positions vertices) const {
  std::vector<Picture> drawn = pyramid_of(silhouette_->draw(vertices));
  const auto count = static_cast<double>(levels_.size());
  std::vector<double> all;
  all.reserve(3 * levels_.front().size() / 2);
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const std::vector<float>& mask = levels_[level];
    const double scale = 1 / std::sqrt(count * areas_of(drawn[level], mask).joint);
    std::vector<double>& values = drawn[level].values;
    for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
      values[pixel] = scale * (values[pixel] - mask[pixel]);
    }
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

std::vector<Vec3<double>> Overlap::gradient(Positions vertices) const {
  std::vector<Picture> drawn = pyramid_of(silhouette_->draw(vertices));
  const auto count = static_cast<double>(levels_.size());
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const std::vector<float>& mask = levels_[level];
    const Areas areas = areas_of(drawn[level], mask);
    const double by_apart = 1 / (count * areas.joint);
    const double by_joint = -by_apart * areas.apart / areas.joint;
    for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
      double& value = drawn[level].values[pixel];
      value = by_apart * 2 * (value - mask[pixel]) + by_joint * (2 * value - mask[pixel]);
    }
  }
  return silhouette_->pull_back(vertices, pull_back_pyramid(std::move(drawn)));
}

double Overlap::miss(Positions vertices) const {
  const Areas areas = areas_of(silhouette_->draw(vertices), levels_.front());
  return areas.apart / areas.joint;
}

}  // namespace lissom::identification
