#include "studies/identification/silhouette.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lissom::identification {
namespace {

using Vector = Vec3<double>;

/// Rises from 0 at -1 to 1 at 1.
double ramp(double x) {
  const double t = std::clamp(x, -1.0, 1.0);
  return 0.5 + t * (0.75 - 0.25 * t * t);
}

double ramp_slope(double x) { return 0.75 * std::max(0.0, 1 - x * x); }

/// A pixel, from the nearest point of a stroke's axis.
struct Offset {
  /// Of that point, along the axis.
  double share = 0;
  /// [pixels]
  double u = 0;
  double v = 0;
  double distance = 0;
};

}  // namespace

/// A tube in the picture.
struct Silhouette::Stroke {
  const Tube* tube = nullptr;
  geometry::ImagePoint a;
  geometry::ImagePoint b;
  /// [pixels]
  double radius = 0;

  /// A band that is blurred across, so one thinner than a pixel keeps its area.
  double cover(const Offset& offset) const {
    return ramp(radius - offset.distance) - ramp(-radius - offset.distance);
  }

  /// Calls visit(pixel, offset) for each pixel that it reaches.
  void for_each_pixel(const Picture& picture, const auto& visit) const {
    const double reach = radius + 1;
    const auto bound = [](double place, int size) {
      return static_cast<int>(std::clamp(std::ceil(place), 0.0, static_cast<double>(size)));
    };
    const int left = bound(std::min(a.u, b.u) - reach, picture.width);
    const int right = bound(std::max(a.u, b.u) + reach, picture.width);
    const int bottom = bound(std::max(a.v, b.v) + reach, picture.height);
    const double du = b.u - a.u;
    const double dv = b.v - a.v;
    const double square = std::max(du * du + dv * dv, 1e-20);
    for (int row = bound(std::min(a.v, b.v) - reach, picture.height); row < bottom; ++row) {
      for (int column = left; column < right; ++column) {
        const double share = std::clamp(((column - a.u) * du + (row - a.v) * dv) / square, 0., 1.);
        const double u = column - a.u - share * du;
        const double v = row - a.v - share * dv;
        if (u * u + v * v >= reach * reach) continue;
        visit(picture.index(column, row), Offset{share, u, v, std::sqrt(u * u + v * v)});
      }
    }
  }
};

Silhouette::Silhouette(const rod::Model& rods, const geometry::Camera& camera) : camera_(camera) {
  for (const rod::Rod& rod : rods.rods) {
    const auto edges = std::span(rods.edges).subspan(rod.first_edge, rod.edges());
    const auto set_back = [&](const rod::Edge& edge) {
      return rod.closed ? 0 : std::numbers::pi / 4 * edge.radius;
    };
    // Both are from the start of the edge at hand [m].
    double first = set_back(edges.front());
    double last = -set_back(edges.back());
    for (const rod::Edge& edge : edges) last += edge.length;
    for (const rod::Edge& edge : edges) {
      const Tube tube{edge, std::max(0.0, first / edge.length), std::min(1.0, last / edge.length)};
      if (tube.first < tube.last) tubes_.push_back(tube);
      first -= edge.length;
      last -= edge.length;
    }
  }
}

std::vector<Silhouette::Stroke> Silhouette::strokes_of(Positions vertices) const {
  const double focal = std::sqrt(camera_.fx * camera_.fy);
  std::vector<Stroke> strokes;
  for (const Tube& tube : tubes_) {
    const Vector& from = vertices[tube.edge.from];
    const Vector along = vertices[tube.edge.to] - from;
    const auto a = camera_.project(from + tube.first * along);
    const auto b = camera_.project(from + tube.last * along);
    if (!a || !b || !std::isfinite(a->u + a->v + b->u + b->v)) continue;
    strokes.push_back({&tube, *a, *b, 2 * focal * tube.edge.radius / (a->depth + b->depth)});
  }
  return strokes;
}

Picture Silhouette::draw(const std::vector<Stroke>& strokes) const {
  Picture picture(camera_.width, camera_.height);
  for (const Stroke& stroke : strokes) {
    stroke.for_each_pixel(picture, [&](std::size_t pixel, const Offset& offset) {
      picture.values[pixel] = std::max(picture.values[pixel], stroke.cover(offset));
    });
  }
  return picture;
}

Picture Silhouette::draw(Positions vertices) const { return draw(strokes_of(vertices)); }

std::vector<Vector> Silhouette::pull_back(Positions vertices, const Picture& by_picture) const {
  const std::vector<Stroke> strokes = strokes_of(vertices);
  // A pixel belongs to the first stroke that covers it most, which strikes it out here.
  Picture unclaimed = draw(strokes);
  const Vector ahead = camera_.rotation.undo({0, 0, 1});
  std::vector<Vector> by_vertices(vertices.size());
  for (const Stroke& stroke : strokes) {
    // By u and v of each end, and the radius.
    Vector by_a;
    Vector by_b;
    double by_radius = 0;
    stroke.for_each_pixel(unclaimed, [&](std::size_t pixel, const Offset& offset) {
      if (stroke.cover(offset) != unclaimed.values[pixel]) return;
      unclaimed.values[pixel] = -1;
      const double near = by_picture.values[pixel] * ramp_slope(stroke.radius - offset.distance);
      const double far = by_picture.values[pixel] * ramp_slope(stroke.radius + offset.distance);
      by_radius += near + far;
      if (offset.distance == 0) return;
      const Vector pull = (near - far) / offset.distance * Vector{offset.u, offset.v, 0};
      by_a += (1 - offset.share) * pull;
      by_b += offset.share * pull;
    });
    const double by_depth = -by_radius * stroke.radius / (stroke.a.depth + stroke.b.depth);
    const auto add = [&](const geometry::ImagePoint& end, const Vector& by_end, double share) {
      const Vector by = by_end.x * end.u_by_point + by_end.y * end.v_by_point + by_depth * ahead;
      by_vertices[stroke.tube->edge.from] += (1 - share) * by;
      by_vertices[stroke.tube->edge.to] += share * by;
    };
    add(stroke.a, by_a, stroke.tube->first);
    add(stroke.b, by_b, stroke.tube->last);
  }
  return by_vertices;
}

}  // namespace lissom::identification
