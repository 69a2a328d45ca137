#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include "base/index.hpp"

namespace lissom::store {

/// Stored in spools and checkpoints: add at the end.
enum class Scalar : unsigned char { float32, float64, int64, uint8 };

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_same_v<T, float>) {
    return Scalar::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Scalar::float64;
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return Scalar::int64;
  } else {
    static_assert(std::is_same_v<T, std::uint8_t>);
    return Scalar::uint8;
  }
}

constexpr Index size_of(Scalar scalar) {
  if (scalar == Scalar::uint8) return 1;
  return scalar == Scalar::float32 ? 4 : 8;
}

using Shape = std::vector<Index>;

inline Index product(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

/// One array of a case, which grows along its first axis.
struct ArraySpec {
  /// Within the case: "fields/segments/start".
  std::string path;
  std::string units;
  Scalar scalar = Scalar::float64;
  Shape shape;

  Index row_bytes() const { return size_of(scalar) * product({shape.begin() + 1, shape.end()}); }

  static void fields(auto& self, auto& visit) {
    visit(self.path, self.units, self.scalar, self.shape);
  }
};

/// How the elements of a set, such as "segments", are drawn.
struct ElementSet {
  std::string name;
  /// "vertex" or "line".
  std::string cell;
  /// The fields or constants of the set that hold each cell's points.
  std::vector<std::string> points;
  /// Whether frames may differ in their number of elements.
  bool count_changes = false;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.cell, self.points, self.count_changes);
  }
};

}  // namespace lissom::store
