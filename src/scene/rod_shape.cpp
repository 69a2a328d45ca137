// Cuts a drawn rod into edges.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/drawn_curves.hpp"
#include "scene/rod_properties.hpp"
#include "scene/rods.hpp"
#include "scene/values.hpp"

namespace lissom::scene {
namespace {

using config::Value;
using Point = Vec3<double>;
using Points = std::vector<Point>;
using std::numbers::pi;

/// By this part an inextensible rod may differ in length from its rest curve.
constexpr double length_slack = 0.01;
/// Of a hinge [rad]. At half a turn its frames would not tell right from left.
constexpr double most_twist = 0.99 * pi;

Point edge_of(const Points& points, std::size_t edge) {
  return points[(edge + 1) % points.size()] - points[edge];
}

/// Turns the components of a vector across an edge anticlockwise.
void turn(double& first, double& second, double angle) {
  const double turned = std::cos(angle) * first - std::sin(angle) * second;
  second = std::sin(angle) * first + std::cos(angle) * second;
  first = turned;
}

/// Turns a round rod's natural curvature about its axis, to lie nearest to the drawn one.
void align(std::vector<rod::Bend>& rest, const std::vector<rod::Bend>& drawn) {
  double along = 0;
  double across = 0;
  double size = 0;
  for (std::size_t v = 0; v < rest.size(); ++v) {
    const rod::Bend& r = rest[v];
    along += r.after_1 * drawn[v].after_1 + r.after_2 * drawn[v].after_2;
    across += r.after_1 * drawn[v].after_2 - r.after_2 * drawn[v].after_1;
    size += r.after_1 * r.after_1 + r.after_2 * r.after_2;
  }
  if (std::hypot(along, across) <= 1e-6 * size) return;
  const double angle = std::atan2(across, along);
  for (rod::Bend& bend : rest) {
    turn(bend.before_1, bend.before_2, angle);
    turn(bend.after_1, bend.after_2, angle);
  }
}

class Cutting {
 public:
  explicit Cutting(const DrawnRod& drawn)
      : drawn_(drawn), rod_(*drawn.properties), closed_(drawn.curve->line.closed()) {}

  rod::RodShape shape() {
    shape_.closed = closed_;
    shape_.inextensible = rod_.inextensible;
    shares_ = choose_shares();
    shape_.points = sample(*drawn_.curve, shares_, drawn_.name);
    shape_.directors = directors_of(shape_.points);
    set_sections();
    const Points rest_points = drawn_.rest_curve ? sample_rest_curve() : shape_.points;
    set_rest_lengths(rest_points);

    const std::vector<rod::Bend> untwisted =
        rod::bends_of(shape_.points, shape_.directors, closed_);
    shape_.rest = untwisted;
    if (rod_.rest_shape == RodProperties::RestShape::curvature) set_natural_curvature();
    if (drawn_.rest_curve) {
      shape_.rest = rod::bends_of(rest_points, directors_of(rest_points), closed_);
      const auto is_round = [](const rod::Section& s) { return s.bend_1 == s.bend_2; };
      if (std::ranges::all_of(shape_.sections, is_round)) align(shape_.rest, untwisted);
    }
    if (rod_.twist != 0) add_twist(untwisted);
    return std::move(shape_);
  }

 private:
  std::size_t edges() const { return shares_.size() - 1; }
  std::size_t first_hinge() const { return closed_ ? 0 : 1; }
  double length_before(std::size_t vertex) const {
    return shape_.rest_lengths[(vertex + edges() - 1) % edges()];
  }
  double hinge_length(std::size_t vertex) const {
    return (length_before(vertex) + shape_.rest_lengths[vertex]) / 2;
  }

  std::vector<double> choose_shares() const {
    const DrawnCurve& curve = *drawn_.curve;
    if (!drawn_.key.has("elements")) {
      if (curve.turns == 0 && !drawn_.key["curve"].has("bend")) return curve.line.shares();
      drawn_.key.fail(fmt::format("missing key {}.elements; its curve has no points to be vertices",
                                  drawn_.key.path()));
    }
    const Value elements = drawn_.key["elements"];
    if (closed_ && elements.integer() < 3) {
      elements.refuse(fmt::format("at least 3, since {} is a loop", drawn_.name));
    }
    std::vector<double> breaks = curve.line.corners();
    if (drawn_.rest_curve) {
      const std::vector<double>& corners = drawn_.rest_curve->line.corners();
      breaks.insert(breaks.end(), corners.begin(), corners.end());
    }
    breaks.insert(breaks.end(), rod_.steps.begin(), rod_.steps.end());
    return geometry::even_shares(static_cast<int>(elements.integer()), breaks);
  }

  Points sample(const DrawnCurve& curve, const std::vector<double>& shares,
                const std::string& name) const {
    if (3 * curve.turns > static_cast<double>(edges())) {
      drawn_.key.fail(
          fmt::format("{} has {:g} turns and {} edges; expected 3 elements to a turn or more", name,
                      curve.turns, edges()));
    }
    Points points(closed_ ? edges() : edges() + 1);
    for (std::size_t v = 0; v < points.size(); ++v) points[v] = curve.at(shares[v]);
    for (std::size_t e = 0; e < edges(); ++e) {
      const double length = norm(edge_of(points, e));
      const char* fault = nullptr;
      if (!std::isfinite(length) ||
          length <=
              1e-9 * (shares[e + 1] - shares[e]) * curve.line.length() + 1e-14 * norm(points[e])) {
        fault = "has an edge too short for its coordinates";
      } else if (e >= first_hinge() &&
                 geometry::turn_at(points[(e + edges() - 1) % edges()], points[e],
                                   points[(e + 1) % points.size()]) > sharpest_turn) {
        fault = "folds back on itself";
      }
      if (fault == nullptr) continue;
      drawn_.key.fail(fmt::format("cut into {} edges, {} {} at vertex {}, {}; change its elements",
                                  edges(), name, fault, e, point_text(points[e])));
    }
    return points;
  }

  /// Two lists of equally many points match point by point, and other curves share by share.
  Points sample_rest_curve() const {
    const std::vector<double>& own = drawn_.rest_curve->line.shares();
    const bool matches = !drawn_.key.has("elements") && own.size() == shares_.size();
    return sample(*drawn_.rest_curve, matches ? own : shares_, "the rest shape of " + drawn_.name);
  }

  Points directors_of(const Points& points) const {
    const Point tangent = edge_of(points, 0) / norm(edge_of(points, 0));
    const Point first = rod_.director.value_or(Point{0, 0, 1});
    if (norm(cross(tangent, first)) > 1e-6)
      return rod::transported_directors(points, closed_, first);
    if (rod_.director) {
      drawn_.key["director"].refuse(fmt::format("a direction across {}, which starts along {}",
                                                drawn_.name, point_text(tangent)));
    }
    return rod::transported_directors(points, closed_, {1, 0, 0});
  }

  void set_sections() {
    for (std::size_t e = 0; e < edges(); ++e) {
      const double middle = (shares_[e] + shares_[e + 1]) / 2;
      const SemiAxes axes = semi_axes_at(rod_, *drawn_.curve, middle);
      const rod::Section s = section_at(rod_, axes, middle);
      if (!std::isnormal(s.mass) || !std::isnormal(s.inertia) ||
          !std::isfinite(s.stretch + s.bend_1 + s.bend_2 + s.twist)) {
        drawn_.key.fail(
            fmt::format("{} has a mass or a stiffness beyond the range of numbers; check its "
                        "radius and material",
                        drawn_.name));
      }
      if (s.kinetic_friction > s.friction) {
        drawn_.key["material"]["kinetic_friction"].refuse(
            fmt::format("at most friction, which is {:g}", s.friction));
      }
      shape_.sections.push_back(s);
      // Contact sees a circle of the same area.
      shape_.radii.push_back(axes.first == axes.second ? axes.first
                                                       : std::sqrt(axes.first * axes.second));
    }
  }

  void set_rest_lengths(const Points& rest_points) {
    double drawn_length = 0;
    double rest_length = 0;
    for (std::size_t e = 0; e < edges(); ++e) {
      drawn_length += norm(edge_of(shape_.points, e));
      rest_length += norm(edge_of(rest_points, e));
    }
    if (rod_.inextensible && std::abs(rest_length / drawn_length - 1) > length_slack) {
      drawn_.key["rest_shape"].fail(fmt::format(
          "{} is {:g} m long and its rest shape {:g} m; expected the same within {:g}%, since it "
          "is inextensible",
          drawn_.name, drawn_length, rest_length, 100 * length_slack));
    }
    const double factor = rod_.rest_length.value_or(rest_length) / rest_length;
    const Points& measured = rod_.inextensible ? shape_.points : rest_points;
    for (std::size_t e = 0; e < edges(); ++e) {
      shape_.rest_lengths.push_back(factor * norm(edge_of(measured, e)));
    }
  }

  /// Refuses a key that turns the frame at a vertex further than `limit`.
  void require_resolved(const Value& key, double angle, double limit, std::size_t vertex) const {
    if (std::abs(angle) <= limit) return;
    key.fail(fmt::format(
        "{} turns {} by {:.4g} degrees from one edge to the next at {}; expected at most {:.4g}, "
        "so give it more than {:.0f} elements",
        key.path(), drawn_.name, std::abs(angle) * 180 / pi, point_text(shape_.points[vertex]),
        limit * 180 / pi, std::floor(static_cast<double>(edges()) * std::abs(angle) / limit)));
  }

  /// The twist with which a loop's frames meet stays part of its natural shape.
  void set_natural_curvature() {
    const Value key = drawn_.key["rest_shape"];
    for (std::size_t v = first_hinge(); v < edges(); ++v) {
      const double k1 = rod_.curvature_1.at_or(shares_[v], 0);
      const double k2 = rod_.curvature_2.at_or(shares_[v], 0);
      const double angle = std::hypot(k1, k2) * hinge_length(v);
      const double twist = (closed_ ? shape_.rest[v].twist : 0) +
                           rod_.natural_twist.at_or(shares_[v], 0) * hinge_length(v);
      require_resolved(key, angle, sharpest_turn, v);
      require_resolved(key, twist, most_twist, v);
      const double factor = angle == 0 ? 0 : 2 * std::tan(angle / 2) / std::hypot(k1, k2);
      rod::Bend& bend = shape_.rest[v];
      bend = {factor * k1, factor * k2, factor * k1, factor * k2, twist};
      // The curvature is given in the frame at the vertex, which lies between those of its edges.
      const double before = twist * length_before(v) / (2 * hinge_length(v));
      turn(bend.before_1, bend.before_2, before);
      turn(bend.after_1, bend.after_2, before - twist);
    }
  }

  void add_twist(const std::vector<rod::Bend>& untwisted) {
    double length = 0;
    for (const double part : shape_.rest_lengths) length += part;
    const double rate = rod_.twist / length;
    for (std::size_t v = first_hinge(); v < edges(); ++v) {
      require_resolved(drawn_.key["twist_turns"], untwisted[v].twist + rate * hinge_length(v),
                       most_twist, v);
    }
    double distance = 0;
    for (std::size_t e = 0; e < edges(); ++e) {
      const Point edge = edge_of(shape_.points, e);
      const double angle = rate * (distance + shape_.rest_lengths[e] / 2);
      Point& director = shape_.directors[e];
      director = std::cos(angle) * director + std::sin(angle) / norm(edge) * cross(edge, director);
      distance += shape_.rest_lengths[e];
    }
    if (!closed_) return;
    // A loop is cut at its first vertex, twisted and glued: the joint keeps any part of a turn.
    const double joint = rod::bends_of(shape_.points, shape_.directors, true)[0].twist;
    shape_.rest[0].twist += joint - (untwisted[0].twist + rate * hinge_length(0));
  }

  const DrawnRod& drawn_;
  const RodProperties& rod_;
  bool closed_;
  /// Of the drawn length, by vertex. A loop has its first vertex again, at 1.
  std::vector<double> shares_;
  rod::RodShape shape_;
};

}  // namespace

rod::RodShape discretize(const DrawnRod& drawn) { return Cutting(drawn).shape(); }

}  // namespace lissom::scene
