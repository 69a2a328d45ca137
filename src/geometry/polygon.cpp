#include "geometry/polygon.hpp"

#include <algorithm>

namespace lissom::geometry {

void add_polygon(TriangleMesh& mesh, std::vector<Index> corners) {
  const std::vector<Vec3<double>>& at = mesh.vertices;
  Vec3<double> normal;
  for (std::size_t k = 2; k < corners.size(); ++k) {
    normal += cross(at[corners[k - 1]] - at[corners[0]], at[corners[k]] - at[corners[0]]);
  }
  const auto turn = [&](Index a, Index b, Index c) {
    return dot(cross(at[b] - at[a], at[c] - at[a]), normal);
  };
  const auto is_ear = [&](const Face& ear) {
    return turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(corners, [&](Index v) {
             return std::ranges::find(ear, v) == ear.end() && turn(ear[0], ear[1], v) >= 0 &&
                    turn(ear[1], ear[2], v) >= 0 && turn(ear[2], ear[0], v) >= 0;
           });
  };

  // What has no ear is folded or has no area, and any triangles will do.
  bool has_ears = true;
  std::size_t first = 0;
  std::size_t misses = 0;
  while (corners.size() >= 3) {
    const std::size_t count = corners.size();
    first %= count;
    const std::size_t tip = (first + 1) % count;
    const Face ear{corners[first], corners[tip], corners[(first + 2) % count]};
    if (count == 3 || !has_ears || is_ear(ear)) {
      mesh.faces.push_back(ear);
      corners.erase(corners.begin() + tip);
      misses = 0;
    } else {
      has_ears = ++misses < count;
    }
    first = tip;
  }
}

}  // namespace lissom::geometry
