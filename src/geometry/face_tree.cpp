#include "geometry/face_tree.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/nearest_point.hpp"

namespace lissom::geometry {
namespace {

constexpr Index faces_per_leaf = 8;

double distance(const Bounds& box, const Vec3<double>& point) {
  return norm(point - Vec3<double>{std::clamp(point.x, box.low.x, box.high.x),
                                   std::clamp(point.y, box.low.y, box.high.y),
                                   std::clamp(point.z, box.low.z, box.high.z)});
}

Vec3<double> longest_axis(const Bounds& box) {
  const Vec3<double> size = box.high - box.low;
  if (size.x >= size.y && size.x >= size.z) return {1, 0, 0};
  return size.y >= size.z ? Vec3<double>{0, 1, 0} : Vec3<double>{0, 0, 1};
}

}  // namespace

FaceTree::FaceTree(const TriangleMesh& mesh) : mesh_(mesh), order_(mesh.faces.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::vector<Vec3<double>> centers(order_.size());
  for (const Index f : order_) centers[f] = face_center(mesh, f);
  build(0, 0, std::ssize(order_), centers);
}

void FaceTree::build(Index node, Index first, Index last,
                     const std::vector<Vec3<double>>& centers) {
  Bounds spread{centers[order_[first]], centers[order_[first]]};
  Bounds box = spread;
  if (last - first <= faces_per_leaf) {
    for (Index i = first; i < last; ++i) {
      for (const Vec3<double>& corner : mesh_.corners(order_[i])) box.include(corner);
    }
  } else {
    for (Index i = first; i < last; ++i) spread.include(centers[order_[i]]);
    const Vec3<double> axis = longest_axis(spread);
    const Index middle = (first + last) / 2;
    std::ranges::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + last,
                             {}, [&](Index f) { return dot(centers[f], axis); });
    build(2 * node + 1, first, middle, centers);
    build(2 * node + 2, middle, last, centers);
    box = boxes_[2 * node + 1];
    box.include(boxes_[2 * node + 2].low);
    box.include(boxes_[2 * node + 2].high);
  }
  if (node >= std::ssize(boxes_)) boxes_.resize(node + 1);
  boxes_[node] = box;
}

Vec3<double> FaceTree::nearest_point(const Vec3<double>& target) const {
  Vec3<double> best = mesh_.corners(0)[0];
  search(0, 0, std::ssize(order_), target, best);
  return best;
}

void FaceTree::search(Index node, Index first, Index last, const Vec3<double>& target,
                      Vec3<double>& best) const {
  if (distance(boxes_[node], target) >= norm(best - target)) return;
  if (last - first <= faces_per_leaf) {
    for (Index i = first; i < last; ++i) {
      const auto [a, b, c] = mesh_.corners(order_[i]);
      const Vec3<double> point = nearest_on_triangle(target, a, b, c).point;
      if (norm(point - target) < norm(best - target)) best = point;
    }
    return;
  }
  const Index middle = (first + last) / 2;
  const bool lower_first =
      distance(boxes_[2 * node + 1], target) <= distance(boxes_[2 * node + 2], target);
  if (lower_first) search(2 * node + 1, first, middle, target, best);
  search(2 * node + 2, middle, last, target, best);
  if (!lower_first) search(2 * node + 1, first, middle, target, best);
}

}  // namespace lissom::geometry
