#pragma once

#include <string>
#include <string_view>

#include "config/value.hpp"
#include "math/vec3.hpp"

namespace lissom::scene {

/// Whether a scene is 2D or 3D. The first key that tells decides, and the rest must agree.
class Dimensions {
 public:
  /// A vector of two numbers, which get z = 0, or of three.
  Vec3<double> read(const config::Value& vector);
  /// For a key that only 3D has. In 2D it is refused, with `advice`.
  void require_3d(const config::Value& key, std::string_view advice);
  /// For a key that tells in another way, which `fact` words: "has a column z".
  void note(int count, const config::Value& key, std::string_view fact);

  /// 2 or 3; 0 until a key has told.
  int count() const { return count_; }

 private:
  void decide(int count, const config::Value& key, std::string_view fact);

  int count_ = 0;
  /// "gravity (a.yaml:3) has 2 numbers".
  std::string reason_;
};

}  // namespace lissom::scene
