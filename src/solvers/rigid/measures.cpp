#include "solvers/rigid/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "solvers/rigid/layout.hpp"
#include "solvers/rigid/probes.hpp"

namespace lissom::rigid {
namespace {

using Point = Vec3<double>;

/// Keeps the overlap that is deepest beyond what it is allowed.
class Deepest {
 public:
  Deepest(const Model& model, const State& state, bool allows)
      : model_(model), state_(state), allows_(allows) {}

  const Overlap& found() const { return found_; }

  /// At the vertices, and along the edges that the step probes.
  void add_rods(const rod::Model& rods, const rod::State& state, int into) {
    const Solid<double> solid = into < 0 ? Solid<double>{} : solid_of(model_.bodies[into]);
    for (int r = 0; r < std::ssize(rods.rods); ++r) {
      const rod::Rod& rod = rods.rods[r];
      for (int e = rod.first_edge; e < rod.first_edge + rod.edges(); ++e) {
        const rod::Edge& edge = rods.edges[e];
        const Point& from = state.positions[edge.from];
        const Point along = state.positions[edge.to] - from;
        const int points =
            into < 0 ? 0 : static_cast<int>(edge_points(edge.length, edge.radius, solid));
        const int parts = std::max(1, 8 * points);
        for (int k = 0; k <= parts; ++k) {
          add({.place = from + (1.0 * k / parts) * along, .rod = r, .into = into}, edge.radius,
              edge.radius / 10);
        }
      }
    }
  }

  void add_body(int b, int into) {
    const Body& body = model_.bodies[b];
    const geometry::Pose<double>& pose = state_.bodies[b];
    const Point axis = pose.rotation.apply(body.field.frame.z);
    for (const Site& site : body.sites) {
      Point place = pose.to_world(site.center);
      if (site.ring > 0) {
        const Point normal = distance(into, place).normal;
        const Point away = normal - dot(normal, axis) * axis;
        if (norm(away) < 0.1) continue;
        place = place - site.ring / norm(away) * away;
      }
      add({.place = place, .body = b, .into = into}, site.radius,
          body.thickness / 50 + body.field.spacing / 4);
    }
  }

 private:
  Distance<double> distance(int into, const Point& point) const {
    if (into < 0) return {point.z - model_.floor.value_or(Floor{}).height, {0, 0, 1}};
    const geometry::Pose<double>& pose = state_.bodies[into];
    const auto [value, normal] = model_.bodies[into].distance(pose.to_body(point));
    return {value, pose.rotation.apply(normal)};
  }

  void add(Overlap overlap, double radius, double allowed) {
    overlap.depth = radius - distance(overlap.into, overlap.place).value;
    if (overlap.into >= 0) allowed += model_.bodies[overlap.into].field.spacing / 4;
    const double excess = overlap.depth - (allows_ ? allowed : 0);
    if (!(excess > excess_)) return;
    excess_ = excess;
    found_ = overlap;
  }

  const Model& model_;
  const State& state_;
  bool allows_;
  double excess_ = 0;
  Overlap found_;
};

Overlap deepest(const Model& model, const State& state, const rod::Model& rods,
                const rod::State& rod_state, bool allows) {
  const auto is_free = [&](int b) { return b >= 0 && model.bodies[b].freedom == Freedom::free; };
  Deepest search(model, state, allows);
  for (int into = model.floor ? -1 : 0; into < std::ssize(model.bodies); ++into) {
    search.add_rods(rods, rod_state, into);
    for (int b = 0; b < std::ssize(model.bodies); ++b) {
      if (b != into && (is_free(b) || is_free(into))) search.add_body(b, into);
    }
  }
  return search.found();
}

}  // namespace

Measures measure(const Model& model, const State& state, const Vec3<double>& gravity) {
  Measures sum;
  for (std::size_t b = 0; b < model.bodies.size(); ++b) {
    const Body& body = model.bodies[b];
    if (body.freedom != Freedom::free) continue;
    const auto& [position, rotation, velocity, spin] = state.bodies[b];
    const double mass = body.material.mass;
    const Point own = mass * rotation.apply(body.inertia * rotation.undo(spin));
    sum.kinetic_energy += (mass * dot(velocity, velocity) + dot(spin, own)) / 2;
    sum.gravity_energy -= mass * dot(gravity, position);
    sum.momentum += mass * velocity;
    sum.angular_momentum += mass * cross(position, velocity) + own;
  }
  return sum;
}

Overlap deepest_overlap(const Model& model, const State& state, const rod::Model& rods,
                        const rod::State& rod_state) {
  return deepest(model, state, rods, rod_state, false);
}

std::optional<std::string> overlap_at_start(const Model& model, const rod::Model& rods) {
  const auto [depth, place, rod, body, into] = deepest(model, model.start, rods, rods.start, true);
  if (depth == 0) return std::nullopt;
  return fmt::format("{} {} starts {:.3g} m inside {}, at [{:.6g}, {:.6g}, {:.6g}]",
                     rod >= 0 ? "rod" : "body", std::max(rod, body), depth,
                     into < 0 ? "the floor" : fmt::format("body {}", into), place.x, place.y,
                     place.z);
}

double longest_step(const Model& model, const Vec3<double>& gravity) {
  double step = std::numeric_limits<double>::infinity();
  for (std::size_t b = 0; b < model.bodies.size(); ++b) {
    const Body& body = model.bodies[b];
    if (body.freedom != Freedom::free) continue;
    // From rest it falls by 1e-4 of its thickness in a step, and it turns by at most 0.02 rad.
    if (norm(gravity) > 0) step = std::min(step, 0.01 * std::sqrt(body.thickness / norm(gravity)));
    const double spin = norm(model.start.bodies[b].spin);
    if (spin > 0) step = std::min(step, 0.02 / spin);
  }
  return step;
}

std::optional<std::string> divergence(const State& state) {
  for (std::size_t b = 0; b < state.bodies.size(); ++b) {
    const auto& [position, rotation, velocity, spin] = state.bodies[b];
    if (!is_finite(position + rotation.x + rotation.y + velocity + spin)) {
      return fmt::format("the motion of body {} is no longer finite", b);
    }
  }
  return std::nullopt;
}

}  // namespace lissom::rigid
