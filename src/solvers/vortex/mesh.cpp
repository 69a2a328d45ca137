#include "solvers/vortex/mesh.hpp"

#include <bit>
#include <cstddef>

namespace lissom::vortex {
namespace {

/// Numbers points as they first come. Its table is open, so that a look-up can be fetched ahead.
class Numbering {
 public:
  Numbering(std::vector<Vec3<double>>& points, Index most)
      : points_(points), table_(std::bit_ceil(static_cast<std::size_t>(most + most / 2 + 1)), -1) {}

  void expect(const Vec3<double>& point) const { __builtin_prefetch(&table_[place_of(point)]); }

  Index number_of(const Vec3<double>& point) {
    std::size_t place = place_of(point);
    for (; table_[place] >= 0; place = (place + 1) & (table_.size() - 1)) {
      if (points_[table_[place]] == point) return table_[place];
    }
    points_.push_back(point);
    return table_[place] = std::ssize(points_) - 1;
  }

 private:
  std::size_t place_of(const Vec3<double>& point) const {
    std::uint64_t hash = 0;
    for (const double coordinate : {point.x, point.y, point.z}) {
      // Adding zero turns -0 into +0, which it equals. The rotation brings down the high bits,
      // the only ones in which round numbers differ.
      hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * odd_mixer, 32);
    }
    return std::rotl(hash * odd_mixer, 32) & (table_.size() - 1);
  }

  std::vector<Vec3<double>>& points_;
  std::vector<Index> table_;
};

}  // namespace

Mesh weld(const std::vector<Segment>& segments) {
  const Index count = std::ssize(segments);
  Mesh mesh;
  mesh.vertices.reserve(count);
  mesh.edges.reserve(count);
  mesh.joints.resize((count + tile_size - 1) / tile_size);

  constexpr Index ahead = 8;
  Numbering numbering(mesh.vertices, 2 * count);
  for (Index j = 0; j < count; ++j) {
    if (j + ahead < count) {
      numbering.expect(segments[j + ahead].start);
      numbering.expect(segments[j + ahead].end);
    }
    const bool joined = j > 0 && segments[j].start == segments[j - 1].end;
    const Index start = joined ? mesh.edges.back().end : numbering.number_of(segments[j].start);
    mesh.edges.push_back({.start = start, .end = numbering.number_of(segments[j].end)});
    if (joined && j % tile_size > 0) mesh.joints[j / tile_size] |= Joints{1} << (j % tile_size);
  }
  return mesh;
}

}  // namespace lissom::vortex
