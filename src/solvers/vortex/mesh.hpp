#pragma once

#include <cstdint>
#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// The sum takes its sources in tiles of this many.
inline constexpr int tile_size = 64;

/// For one tile: bit j is set if its segment j starts at the vertex where its segment j - 1 ends.
using Joints = std::uint64_t;

/// For hashing: 2^64 over the golden ratio.
inline constexpr std::uint64_t odd_mixer = 0x9e3779b97f4a7c15;

/// The numbers of a segment's two vertices.
struct Edge {
  Index start = 0;
  Index end = 0;
};

/// Segments with their common ends welded.
struct Mesh {
  /// In order of first appearance.
  std::vector<Vec3<double>> vertices;
  /// By segment.
  std::vector<Edge> edges;
  /// By tile.
  std::vector<Joints> joints;
};

Mesh weld(const std::vector<Segment>& segments);

}  // namespace lissom::vortex
