#include "scene/dimensions.hpp"

#include <fmt/core.h>

#include <vector>

namespace lissom::scene {

Vec3<double> Dimensions::read(const config::Value& vector) {
  const std::vector<config::Value> numbers = vector.items();
  const auto count = static_cast<int>(numbers.size());
  note(count, vector, fmt::format("has {} numbers", count));
  return {numbers[0].real(), numbers[1].real(), count == 3 ? numbers[2].real() : 0};
}

void Dimensions::note(int count, const config::Value& key, std::string_view fact) {
  if (count_ == 0) decide(count, key, fact);
  if (count != count_) {
    key.fail(fmt::format("{} {}, but {}; expected 2 in every vector for 2D, or 3 for 3D",
                         key.path(), fact, reason_));
  }
}

void Dimensions::require_3d(const config::Value& key, std::string_view advice) {
  if (count_ == 0) decide(3, key, "is for 3D");
  if (count_ == 2) key.fail(fmt::format("{} is for 3D, but {}; {}", key.path(), reason_, advice));
}

void Dimensions::decide(int count, const config::Value& key, std::string_view fact) {
  count_ = count;
  reason_ = fmt::format("{} ({}) {}", key.path(), key.node().where.text(), fact);
}

}  // namespace lissom::scene
