#include "kinds/manipulation/agent/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <utility>

namespace lissom::kinds::tasks {
namespace {

using geometry::Camera;
using geometry::ImagePoint;
using Point = Vec3<double>;
using Colour = Vec3<double>;

struct Paint {
  const char* name;
  Colour colour;
};
constexpr std::array<Paint, 5> paints{{{"red", {230, 50, 40}},
                                       {"blue", {50, 100, 240}},
                                       {"orange", {255, 160, 20}},
                                       {"purple", {170, 70, 210}},
                                       {"cyan", {30, 200, 215}}}};

/// Five rows of three dots, from the top left, in octal.
constexpr std::array<unsigned, 10> glyphs{075557, 026227, 071747, 071717, 055711,
                                          074717, 074757, 071111, 075757, 075717};

class Canvas {
 public:
  explicit Canvas(const Camera& camera)
      : camera_(camera),
        depths_(static_cast<std::size_t>(camera.width) * camera.height,
                std::numeric_limits<double>::infinity()),
        image_{camera.width, camera.height, 3, std::vector<std::uint8_t>(3 * depths_.size())} {}

  /// Behind everything, so that what is sunk into it is cut off at the same depth.
  void floor() {
    const Point eye = camera_.position();
    cover(0, camera_.width, 0, camera_.height, [&](int u, int v) {
      const Point ray = camera_.rotation.undo(
          Point{(u - camera_.cx) / camera_.fx, (v - camera_.cy) / camera_.fy, 1});
      const double depth = ray.z * eye.z < 0 ? -eye.z / ray.z : std::numeric_limits<float>::max();
      const Point at = eye + depth * ray;
      const double off_line =
          std::min(std::abs(std::remainder(at.x, 0.1)), std::abs(std::remainder(at.y, 0.1)));
      const double grey = off_line < 0.6 * depth / camera_.fx ? 210 : 245;
      put(u, v, depth, {grey, grey, grey});
    });
  }

  void tube(const Tube& tube, const Colour& colour, double first_shade) {
    const double last = std::max(1.0, static_cast<double>(tube.points.size()) - 1);
    if (tube.points.size() == 1) ball(tube.points[0], tube.radius, colour);
    for (std::size_t i = 0; i + 1 < tube.points.size(); ++i) {
      const Point edge = tube.points[i + 1] - tube.points[i];
      const int balls = static_cast<int>(std::clamp(4 * norm(edge) / tube.radius, 1.0, 200.0));
      const double shade = std::lerp(first_shade, 1.0, std::min(1.0, 8.0 * double(i) / last));
      for (int k = 0; k <= balls; ++k) {
        ball(tube.points[i] + (double(k) / balls) * edge, tube.radius, shade * colour);
      }
    }
  }

  void triangle(const std::array<Point, 3>& corners) {
    const auto a = camera_.project(corners[0]);
    const auto b = camera_.project(corners[1]);
    const auto c = camera_.project(corners[2]);
    if (!a || !b || !c) return;
    const auto area = [](const ImagePoint& p, const ImagePoint& q, double u, double v) {
      return (q.u - p.u) * (v - p.v) - (q.v - p.v) * (u - p.u);
    };
    const double whole = area(*a, *b, c->u, c->v);
    if (whole == 0) return;
    const Point normal =
        geometry::unit_or_zero(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const double grey = 70 + 90 * std::abs(dot(normal, Point{0.3, -0.4, 0.87}));
    const auto [left, right] = std::minmax({a->u, b->u, c->u});
    const auto [top, bottom] = std::minmax({a->v, b->v, c->v});
    cover(left, right, top, bottom, [&](int u, int v) {
      const double of_a = area(*b, *c, u, v) / whole;
      const double of_b = area(*c, *a, u, v) / whole;
      const double of_c = area(*a, *b, u, v) / whole;
      if (std::min({of_a, of_b, of_c}) < 0) return;
      put(u, v, 1 / (of_a / a->depth + of_b / b->depth + of_c / c->depth), {grey, grey, grey});
    });
  }

  /// Each is a dot on its point, and a line to a plate with its number where there is room.
  void labels(const std::vector<Label>& labels) {
    std::vector<std::pair<Point, int>> dots;
    std::vector<Point> taken;
    for (const Label& label : labels) {
      const auto at = camera_.project(label.point);
      if (!at) continue;
      taken.push_back({at->u, at->v, 0});
      dots.emplace_back(taken.back(), label.number);
    }
    for (const auto& [at, number] : dots) {
      const Point place = room_near(at, taken);
      taken.push_back(place);
      const auto black = [&](int u, int v) { put(u, v, 1e-6, {}); };
      cover(at.x - 2, at.x + 2, at.y - 2, at.y + 2, black);
      for (int k = 0; k < 100; ++k) {
        const Point on = at + (k / 100.0) * (place - at);
        cover(on.x - 0.5, on.x + 0.5, on.y - 0.5, on.y + 0.5, black);
      }
      plate(place, std::to_string(number));
    }
  }

  formats::Image take() { return std::move(image_); }

 private:
  /// Of the places round a pixel, the nearest that is clear of those taken, or else the clearest.
  Point room_near(const Point& at, const std::vector<Point>& taken) const {
    constexpr double clear = 26;
    Point best = at;
    double most = 0;
    for (int k = 0; k < 48 && most < clear; ++k) {
      const int ring = k / 16;
      const double angle = (k + 4) * std::numbers::pi / 8;
      const Point place = at + (28.0 + 16 * ring) * Point{std::cos(angle), -std::sin(angle), 0};
      double room =
          2 * std::min({place.x, place.y, camera_.width - place.x, camera_.height - place.y});
      for (const Point& other : taken) room = std::min(room, norm(place - other));
      if (room <= most) continue;
      most = room;
      best = place;
    }
    return best;
  }

  void plate(const Point& center, const std::string& digits) {
    constexpr int dot_size = 3;
    const int width = (4 * static_cast<int>(digits.size()) + 1) * dot_size;
    const int height = 7 * dot_size;
    const int left = static_cast<int>(center.x) - width / 2;
    const int top = static_cast<int>(center.y) - height / 2;
    cover(left, left + width - 1, top, top + height - 1, [&](int u, int v) {
      const int column = (u - left) / dot_size;
      const int row = (v - top) / dot_size - 1;
      const bool ink =
          column % 4 != 0 && row >= 0 && row < 5 &&
          ((glyphs[digits[column / 4] - '0'] >> (15 - 3 * row - column % 4)) & 1U) != 0;
      put(u, v, 0, ink ? Colour{} : Colour{255, 240, 90});
    });
  }

  /// The pixels whose centres lie in a rectangle.
  void cover(double left, double right, double top, double bottom, const auto& visit) const {
    const auto first = [](double low, int size) {
      return static_cast<int>(std::clamp<double>(std::ceil(low), 0, size));
    };
    for (int v = first(top, camera_.height); v <= bottom && v < camera_.height; ++v) {
      for (int u = first(left, camera_.width); u <= right && u < camera_.width; ++u) visit(u, v);
    }
  }

  void put(int u, int v, double depth, const Colour& colour) {
    const std::size_t pixel = static_cast<std::size_t>(v) * camera_.width + u;
    if (depth > depths_[pixel]) return;
    depths_[pixel] = depth;
    image_.pixels[3 * pixel] = static_cast<std::uint8_t>(colour.x);
    image_.pixels[3 * pixel + 1] = static_cast<std::uint8_t>(colour.y);
    image_.pixels[3 * pixel + 2] = static_cast<std::uint8_t>(colour.z);
  }

  void ball(const Point& center, double radius, const Colour& colour) {
    const auto at = camera_.project(center);
    if (!at) return;
    const double size = std::max(1.5, camera_.fx * radius / at->depth);
    cover(at->u - size, at->u + size, at->v - size, at->v + size, [&](int u, int v) {
      const double facing = 1 - std::pow(std::hypot(u - at->u, v - at->v) / size, 2);
      if (facing < 0) return;
      put(u, v, at->depth - radius * std::sqrt(facing), (0.6 + 0.4 * facing) * colour);
    });
  }

  Camera camera_;
  std::vector<double> depths_;
  formats::Image image_;
};

}  // namespace

const char* colour_of_rod(int rod) { return paints[rod % paints.size()].name; }

Camera camera_for(const Still& still, double tilt) {
  geometry::Bounds bounds = geometry::bounds_of(still.rods.at(0).points);
  const auto include = [&](const std::vector<Point>& points) {
    for (const Point& point : points) bounds.include(point);
  };
  for (const Tube& rod : still.rods) include(rod.points);
  for (const Tube& target : still.targets) include(target.points);
  for (const geometry::TriangleMesh& mesh : still.obstacles) include(mesh.vertices);
  constexpr double angle = 0.5;
  const double radius = 0.54 * bounds.diagonal() + 2 * still.rods[0].radius;
  const Point back{0, -std::sin(tilt), std::cos(tilt)};
  Camera camera = Camera::with_field_of_view(picture_size, picture_size, angle);
  camera.look_at(bounds.center() + (radius / std::sin(angle / 2)) * back, bounds.center(),
                 {0, back.z, -back.y});
  return camera;
}

formats::Image draw(const Still& still, const Camera& camera) {
  Canvas canvas(camera);
  canvas.floor();
  for (const geometry::TriangleMesh& mesh : still.obstacles) {
    for (Index face = 0; face < std::ssize(mesh.faces); ++face) canvas.triangle(mesh.corners(face));
  }
  for (const Tube& target : still.targets) canvas.tube(target, {30, 190, 60}, 1);
  for (std::size_t rod = 0; rod < still.rods.size(); ++rod) {
    canvas.tube(still.rods[rod], paints[rod % paints.size()].colour, 0.4);
  }
  canvas.labels(still.labels);
  return canvas.take();
}

}  // namespace lissom::kinds::tasks
