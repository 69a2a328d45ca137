#include "geometry/mesh_sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "base/error.hpp"
#include "geometry/nearest_point.hpp"

// Lengths here are in cells, from the grid's origin, so nodes lie at whole numbers.

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;
using Node = Vec3<Index>;
using Triangle = std::array<Point, 3>;

/// With the solid on its left.
struct Segment {
  Point from;
  Point to;
};

/// The outline at height z. A vertex at that height counts as below it, and both faces of an edge
/// cut it with the same arithmetic, so the outline is closed in every bit.
std::vector<Segment> section(const std::vector<Triangle>& faces, double z) {
  const auto cut = [z](const Point& below, const Point& above) {
    return fma((z - below.z) / (above.z - below.z), above - below, below);
  };
  std::vector<Segment> outline;
  for (const Triangle& face : faces) {
    if ((face[0].z > z) == (face[1].z > z) && (face[0].z > z) == (face[2].z > z)) continue;
    Segment& segment = outline.emplace_back();
    for (int k = 0; k < 3; ++k) {
      const Point& a = face[k];
      const Point& b = face[(k + 1) % 3];
      if (a.z > z && b.z <= z) segment.from = cut(b, a);
      if (a.z <= z && b.z > z) segment.to = cut(a, b);
    }
  }
  return outline;
}

/// Negates the samples of a layer that the outline winds round. A row crosses the segments that
/// start or end on it only at their lower ends, so it counts each corner once or not at all.
void negate_inside(const std::vector<Segment>& outline, Index width, std::span<float> layer) {
  std::vector<int> turns(layer.size());
  for (const auto& [from, to] : outline) {
    const auto first = static_cast<Index>(std::ceil(std::min(from.y, to.y)));
    const auto last = static_cast<Index>(std::ceil(std::max(from.y, to.y)));
    for (Index row = first; row < last; ++row) {
      const double share = (static_cast<double>(row) - from.y) / (to.y - from.y);
      const auto column = static_cast<Index>(std::ceil(std::lerp(from.x, to.x, share)));
      turns[row * width + column] += to.y < from.y ? 1 : -1;
    }
  }
  int winding = 0;  // It is zero again at the end of each row.
  for (std::size_t i = 0; i < layer.size(); ++i) {
    winding += turns[i];
    if (winding != 0) layer[i] = -layer[i];
  }
}

/// Finds exact distances near the surface. It halves blocks of nodes, and hands each part only the
/// faces that may be nearest to one of its nodes.
class NearField {
 public:
  NearField(const std::vector<Triangle>& faces, const Node& counts, double reach,
            std::span<float> samples)
      : faces_(faces), counts_(counts), reach_(reach), samples_(samples) {}

  void fill() {
    for (Index f = 0; f < std::ssize(faces_); ++f) stack_.push_back({f, 0});
    visit({}, counts_, 0, 0);
  }

 private:
  struct Candidate {
    Index face;
    /// From the centre of the block that listed it.
    double distance;
  };

  /// The block ends before `end`. Its candidates are the stack from `first` on, and were measured
  /// from a point within `shift` of its centre.
  void visit(const Node& start, const Node& end, std::size_t first, double shift) {
    const Point center = center_of(start, end);
    const double radius = norm(center - vec_cast<double>(start));
    const std::size_t last = stack_.size();
    double nearest = std::numeric_limits<double>::infinity();
    const auto limit = [&] { return std::min(nearest + radius, reach_) + radius; };
    for (std::size_t i = first; i < last; ++i) {
      if (stack_[i].distance - shift > limit()) continue;
      const Index face = stack_[i].face;
      const auto& [a, b, c] = faces_[face];
      const double distance = norm(nearest_on_triangle(center, a, b, c).point - center);
      nearest = std::min(nearest, distance);
      if (radius > 0 && distance <= limit()) stack_.push_back({face, distance});
    }
    if (radius == 0 && nearest <= reach_) {
      samples_[(start.z * counts_.y + start.y) * counts_.x + start.x] = static_cast<float>(nearest);
    } else if (stack_.size() > last) {
      visit_parts(start, end, last);
    }
    stack_.resize(last);
  }

  void visit_parts(const Node& start, const Node& end, std::size_t first) {
    const Node middle = (start + end) / 2;
    for (unsigned part = 0; part < 8; ++part) {
      Node low = start;
      Node high = end;
      ((part & 1U) != 0 ? low : high).x = middle.x;
      ((part & 2U) != 0 ? low : high).y = middle.y;
      ((part & 4U) != 0 ? low : high).z = middle.z;
      if (low.x == high.x || low.y == high.y || low.z == high.z) continue;
      visit(low, high, first, norm(center_of(low, high) - center_of(start, end)));
    }
  }

  static Point center_of(const Node& start, const Node& end) {
    return 0.5 * vec_cast<double>(start + end - Node{1, 1, 1});
  }

  const std::vector<Triangle>& faces_;
  Node counts_;
  double reach_;
  std::span<float> samples_;
  std::vector<Candidate> stack_;
};

/// Lowers each sample to that of an earlier neighbour plus the way from there.
void spread_forwards(const Node& counts, std::span<float> samples) {
  constexpr std::array<std::array<Index, 2>, 4> earlier_rows{{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  for (Index z = 0; z < counts.z; ++z) {
    for (Index y = 0; y < counts.y; ++y) {
      float* const row = &samples[(z * counts.y + y) * counts.x];
      for (const auto& [dy, dz] : earlier_rows) {
        if (y + dy < 0 || y + dy >= counts.y || z + dz < 0) continue;
        const float* const other = row + (dz * counts.y + dy) * counts.x;
        const float straight = std::sqrt(static_cast<float>(dy * dy + dz * dz));
        const float slanted = std::sqrt(static_cast<float>(dy * dy + dz * dz + 1));
        for (Index x = 0; x < counts.x; ++x) row[x] = std::min(row[x], other[x] + straight);
        for (Index x = 1; x < counts.x; ++x) row[x] = std::min(row[x], other[x - 1] + slanted);
        for (Index x = 1; x < counts.x; ++x) row[x - 1] = std::min(row[x - 1], other[x] + slanted);
      }
      for (Index x = 1; x < counts.x; ++x) row[x] = std::min(row[x], row[x - 1] + 1);
    }
  }
}

}  // namespace

std::vector<float> sample_distances(const TriangleMesh& mesh, const DistanceField<double>& grid,
                                    double reach) {
  std::vector<Triangle> faces;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    for (Point& corner : faces.emplace_back(mesh.corners(f))) {
      corner = (corner - grid.origin) / grid.spacing;
    }
  }
  std::vector<Triangle> outline;
  if (grid.planar) {
    for (const auto& [from, to] : section(faces, 0)) outline.push_back({from, to, to});
    if (outline.empty()) {
      throw InputError("a mesh has no section at the middle of its extent in z, which 2D uses");
    }
  }

  const Index layer = grid.counts.x * grid.counts.y;
  std::vector<float> samples(layer * grid.counts.z, std::numeric_limits<float>::infinity());
  NearField(grid.planar ? outline : faces, grid.counts, reach / grid.spacing, samples).fill();
  // Reversing the samples mirrors the grid along every axis.
  for (int pass = 0; pass < 2; ++pass) {
    spread_forwards(grid.counts, samples);
    std::ranges::reverse(samples);
  }
  for (Index z = 0; z < grid.counts.z; ++z) {
    negate_inside(section(faces, static_cast<double>(z)), grid.counts.x,
                  std::span(samples).subspan(z * layer, layer));
  }
  for (float& sample : samples)
    sample = static_cast<float>(grid.spacing * static_cast<double>(sample));
  return samples;
}

}  // namespace lissom::geometry
