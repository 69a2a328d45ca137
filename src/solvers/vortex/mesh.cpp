#include "solvers/vortex/mesh.hpp"

#include <bit>
#include <cstddef>
#include <memory_resource>
#include <unordered_map>

namespace lissom::vortex {
namespace {

struct PointHash {
  std::size_t operator()(const Vec3<double>& point) const noexcept {
    std::uint64_t hash = 0;
    for (const double coordinate : {point.x, point.y, point.z}) {
      // Adding zero turns -0 into +0, which it equals. The rotation brings down the high bits,
      // the only ones in which round numbers differ.
      hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * odd_mixer, 32);
    }
    return hash;
  }
};

}  // namespace

Mesh weld(const std::vector<Segment>& segments) {
  const Index count = std::ssize(segments);
  Mesh mesh;
  mesh.vertices.reserve(count);
  mesh.edges.reserve(count);
  mesh.joints.resize((count + tile_size - 1) / tile_size);

  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_map<Vec3<double>, Index, PointHash> numbers(count, &arena);
  const auto number_of = [&](const Vec3<double>& point) {
    const auto [entry, is_new] = numbers.try_emplace(point, std::ssize(mesh.vertices));
    if (is_new) mesh.vertices.push_back(point);
    return entry->second;
  };

  for (Index j = 0; j < count; ++j) {
    const bool joined = j > 0 && segments[j].start == segments[j - 1].end;
    const Index start = joined ? mesh.edges.back().end : number_of(segments[j].start);
    mesh.edges.push_back({.start = start, .end = number_of(segments[j].end)});
    if (joined && j % tile_size > 0) mesh.joints[j / tile_size] |= Joints{1} << (j % tile_size);
  }
  return mesh;
}

}  // namespace lissom::vortex
