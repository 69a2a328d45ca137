// Rounds of splitting long edges, collapsing short ones, flipping and smoothing.

#include "geometry/remesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/face_tree.hpp"
#include "geometry/mesh_editor.hpp"

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;

/// Of the edge that is aimed at.
constexpr double longest_share = 1.4;
constexpr double shortest_share = 0.75;
/// Faces whose normals differ by more than 40 degrees meet in a crease.
constexpr double crease_cosine = 0.766;

double cosine(const Point& a, const Point& b) { return dot(unit_or_zero(a), unit_or_zero(b)); }

class Remesher {
 public:
  explicit Remesher(const TriangleMesh& original) : original_(original), editor_(original) {}

  TriangleMesh result() const { return editor_.result(); }

  /// The shortest edges go first, so that a fine mesh thins out evenly.
  void coarsen(double edge) {
    edge_ = edge;
    for (const double share : {0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.5}) {
      if (collapse_below(share * edge) == 0) continue;
      editor_ = MeshEditor(result());
      flip_edges();
    }
  }

  void improve(double edge) {
    edge_ = edge;
    while (split_long_edges() > 0) flip_edges();
    for (const double share : {0.2, 0.4, 0.6, shortest_share}) collapse_below(share * edge);
    for (int repeat = 0; repeat < 2; ++repeat) {
      flip_edges();
      for (Index v = 0; v < vertex_count(); ++v) smooth(v);
    }
    editor_ = MeshEditor(result());
  }

 private:
  Index vertex_count() const { return std::ssize(editor_.mesh().vertices); }
  Point at(Index v) const { return editor_.mesh().vertices[v]; }
  double length(Index a, Index b) const { return norm(at(a) - at(b)); }
  Point area_along(Index a, Index b) const {
    return area_vector(editor_.mesh(), editor_.face_along(a, b));
  }

  Index split_long_edges() {
    std::vector<std::pair<double, std::array<Index, 2>>> edges;
    for (Index a = 0; a < vertex_count(); ++a) {
      for (const Index b : editor_.neighbours(a)) {
        if (a < b && length(a, b) > longest_share * edge_) edges.push_back({-length(a, b), {a, b}});
      }
    }
    std::ranges::sort(edges);
    for (const auto& [minus_length, ends] : edges) editor_.split(ends[0], ends[1]);
    return std::ssize(edges);
  }

  /// How far the faces at a vertex leave their planes if it moves, on average.
  double departure(Index v, const Point& to) const {
    double swept = 0;
    double total = 0;
    for (const Index f : editor_.faces_at(v)) {
      const Point face = area_vector(editor_.mesh(), f);
      swept += std::abs(dot(face, to - at(v)));
      total += norm(face);
    }
    return total > 0 ? swept / total : 0;
  }

  /// Whether moving a vertex turns over none of its faces, apart from those at `merged`.
  bool keeps_faces_up(Index v, const Point& to, Index merged = -1) const {
    return std::ranges::all_of(editor_.faces_at(v), [&](Index f) {
      const Index b = editor_.after(f, v);
      const Index c = editor_.after(f, b);
      const Point before = area_vector(editor_.mesh(), f);
      // A sliver's normal means nothing.
      const bool sliver = norm(before) <= 1e-4 * length(b, c) * length(b, c);
      return b == merged || c == merged || sliver ||
             cosine(before, cross(at(b) - to, at(c) - to)) > 0.2;
    });
  }

  bool try_collapse(Index gone, Index kept) {
    const double limit = longest_share * edge_;
    const bool tiny = length(gone, kept) < 0.3 * edge_;
    return (tiny || std::ranges::none_of(editor_.neighbours(gone),
                                         [&](Index v) { return length(v, kept) > limit; })) &&
           keeps_faces_up(gone, at(kept), kept) && editor_.collapse(gone, kept);
  }

  /// The end that shapes the surface less goes.
  bool collapse_edge(Index a, Index b) {
    const double without_a = departure(a, at(b));
    const double without_b = departure(b, at(a));
    const double least = std::min(without_a, without_b);
    if (least > 0.12 * edge_) return false;
    const double allowed = 1.5 * least + 1e-3 * length(a, b);
    return (without_a <= allowed && try_collapse(a, b)) ||
           (without_b <= allowed && try_collapse(b, a));
  }

  Index collapse_below(double shortest) {
    Index count = 0;
    for (Index a = 0; a < vertex_count(); ++a) {
      std::vector<Index> near = editor_.neighbours(a);
      std::erase_if(near, [&](Index b) { return length(a, b) >= shortest; });
      std::ranges::sort(near, {}, [&](Index b) { return std::pair(length(a, b), b); });
      count += std::ranges::any_of(near, [&](Index b) { return collapse_edge(a, b); });
    }
    return count;
  }

  /// Delaunay's rule, where the flip hardly changes the shape.
  bool should_flip(Index a, Index b) const {
    const Point c = at(editor_.apex(a, b));
    const Point d = at(editor_.apex(b, a));
    if (cosine(at(a) - c, at(b) - c) + cosine(at(a) - d, at(b) - d) > -1e-6) return false;
    const Point left = area_along(a, b);
    const Point right = area_along(b, a);
    const double shift = std::abs(dot(unit_or_zero(cross(at(b) - at(a), d - c)), c - at(a)));
    return (cosine(left, right) > crease_cosine || shift < 0.05 * norm(d - c)) &&
           dot(cross(d - at(a), c - at(a)), left + right) > 0 &&
           dot(cross(c - at(b), d - at(b)), left + right) > 0;
  }

  void flip_edges() {
    for (Index a = 0; a < vertex_count(); ++a) {
      for (const Index b : editor_.neighbours(a)) {
        if (a < b && should_flip(a, b)) editor_.flip(a, b);
      }
    }
  }

  /// Towards the middle of its faces; on a crease only along it, and at a corner not at all.
  void smooth(Index v) {
    std::vector<Index> creases;
    Point normal;
    Point moment;
    double total = 0;
    for (const Index f : editor_.faces_at(v)) {
      const Index next = editor_.after(f, v);
      const Point face = area_vector(editor_.mesh(), f);
      if (cosine(face, area_along(next, v)) < crease_cosine) creases.push_back(next);
      normal += face;
      moment += norm(face) * (face_center(editor_.mesh(), f) - at(v));
      total += norm(face);
    }
    if (total == 0 || creases.size() > 2) return;
    normal = unit_or_zero(normal);
    Point step = 1.5 / total * (moment - dot(moment, normal) * normal);
    if (creases.size() == 2) {
      const Point back = at(creases[0]) - at(v);
      const Point ahead = at(creases[1]) - at(v);
      if (-cosine(back, ahead) < 0.5) return;
      const Point along = unit_or_zero(ahead - back);
      step = 0.5 * dot(back + ahead, along) * along;
    }
    const Point to = original_.nearest_point(at(v) + step);
    if (keeps_faces_up(v, to)) editor_.move(v, to);
  }

  FaceTree original_;
  MeshEditor editor_;
  double edge_ = 0;
};

}  // namespace

double even_edge(double area, Index faces) {
  return std::sqrt(4 / std::numbers::sqrt3 * area / static_cast<double>(faces));
}

bool is_even(const TriangleMesh& mesh) {
  const double longest = 2.5 * mean_edge(mesh);
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    const auto corners = mesh.corners(f);
    for (int k = 0; k < 3; ++k) {
      if (corner_angle(mesh, f, k) < std::numbers::pi / 15) return false;
      if (norm(corners[k] - corners[(k + 1) % 3]) > longest) return false;
    }
  }
  return true;
}

TriangleMesh remesh(const TriangleMesh& mesh, Index faces) {
  constexpr int rounds = 16;
  const double nominal = even_edge(area(mesh), faces);
  Remesher remesher(mesh);
  remesher.coarsen(nominal);
  double edge = nominal;
  for (int round = 0; round < rounds; ++round) {
    remesher.improve(edge);
    // The first rounds are far from settled, and the last ones must settle.
    if (round < 3 || round >= rounds - 4) continue;
    const double excess =
        static_cast<double>(remesher.result().faces.size()) / static_cast<double>(faces);
    edge = std::clamp(edge * std::pow(excess, 0.3), 0.7 * nominal, 1.4 * nominal);
  }
  return remesher.result();
}

}  // namespace lissom::geometry
