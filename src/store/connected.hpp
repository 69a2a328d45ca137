#pragma once

// Sets whose cells share the points of another set. Such a set has one entry in `points`, like
// "nodes/position", and a constant [cells, corners] of rows of that array. Its `cell` is "line",
// "triangle" or "tetrahedron", and neither set's count changes.

#include <string>

#include "store/array.hpp"

namespace lissom::store {

constexpr const char* connectivity_name = "connectivity";

inline bool is_connected(const ElementSet& set) {
  return !set.points.empty() && set.points.front().find('/') != std::string::npos;
}

/// The name of the set that has a connected set's points.
inline std::string node_set(const ElementSet& set) {
  return set.points.front().substr(0, set.points.front().find('/'));
}

inline Index corners_of(const ElementSet& set) {
  if (set.cell == "tetrahedron") return 4;
  if (set.cell == "triangle") return 3;
  return set.cell == "line" ? 2 : 1;
}

}  // namespace lissom::store
