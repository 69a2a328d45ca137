#include "solvers/rod/model.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "solvers/rod/measures.hpp"

namespace lissom::rod {
namespace {

using Vector = Vec3<double>;

Vector unit(const Vector& a) { return a / norm(a); }

std::vector<Vector> tangents_of(std::span<const Vector> points, bool closed) {
  std::vector<Vector> tangents(points.size() - (closed ? 0 : 1));
  for (std::size_t e = 0; e < tangents.size(); ++e) {
    tangents[e] = unit(points[(e + 1) % points.size()] - points[e]);
  }
  return tangents;
}

Frame<double> frame_of(const Vector& tangent, const Vector& director) {
  return {director, cross(tangent, director), tangent};
}

Vector turned(const Vector& director, const Vector& tangent, double angle) {
  return std::cos(angle) * director + std::sin(angle) * cross(tangent, director);
}

/// The frame that is bent from `frame` by `angle` about `binormal`, and then twisted.
Frame<double> bent(const Frame<double>& frame, const Vector& binormal, double angle, double twist) {
  const Vector tangent =
      norm(binormal) > 0 ? turned(frame.tangent, unit(binormal), angle) : frame.tangent;
  return frame_of(tangent,
                  turned(transported(frame.director, frame.tangent, tangent), tangent, twist));
}

/// The hinge between two edges at a vertex, or -1. Those come first, in the order of their
/// vertices.
int hinge_at(const Model& model, int vertex) {
  const auto found = std::ranges::partition_point(
      model.hinges, [&](const Hinge& hinge) { return hinge.clamp < 0 && hinge.vertex < vertex; });
  if (found == model.hinges.end() || found->clamp >= 0 || found->vertex != vertex) return -1;
  return static_cast<int>(found - model.hinges.begin());
}

/// Where a clamp takes its direction and its strain from: a hinge of the same edge.
struct Guide {
  HingeShape<double> shape{};
  /// Both sides of it are in the edge's own frame.
  Bend strain;
  /// The length of half the edge over that of the hinge.
  double share = 0;
  bool is_straight_at_rest = true;
};

Guide guide_of(const Model& model, int number, int edge) {
  if (number < 0) return {};
  const Hinge& hinge = model.hinges[number];
  const HingeShape<double> shape = current_shape(model, model.start, number);
  const Bend& rest = model.start.hinges[number].rest;
  const Bend strain = shape.bend - rest;
  const double first = edge == hinge.before ? strain.before_1 : strain.after_1;
  const double second = edge == hinge.before ? strain.before_2 : strain.after_2;
  return {shape,
          {first, second, first, second, strain.twist},
          model.edges[edge].length /
              (model.edges[hinge.before].length + model.edges[hinge.after].length),
          rest.before_1 == 0 && rest.before_2 == 0};
}

}  // namespace

std::vector<Vector> transported_directors(std::span<const Vector> points, bool closed,
                                          const Vector& first, double twist) {
  const std::vector<Vector> tangents = tangents_of(points, closed);
  const auto across = [](const Vector& a, const Vector& t) { return a - dot(a, t) * t; };
  const Vector& start = tangents.front();
  const Vector any = std::abs(start.z) < 0.9 ? Vector{0, 0, 1} : Vector{1, 0, 0};
  const bool has_part = norm(across(first, start)) > 1e-6 * norm(first);
  std::vector<Vector> directors{unit(across(has_part ? first : any, start))};
  for (std::size_t e = 1; e < tangents.size(); ++e) {
    directors.push_back(unit(transported(directors.back(), tangents[e - 1], tangents[e])));
  }

  std::vector<double> middles;
  double length = 0;
  for (std::size_t e = 0; e < tangents.size(); ++e) {
    const double edge = norm(points[(e + 1) % points.size()] - points[e]);
    middles.push_back(length + edge / 2);
    length += edge;
  }
  if (closed) {
    const Vector last = turned(directors.back(), tangents.back(), twist);
    twist += hinge_shape(frame_of(tangents.back(), last), frame_of(start, directors.front()), 0.0)
                 .bend.twist;
  }
  for (std::size_t e = 0; e < tangents.size(); ++e) {
    directors[e] = turned(directors[e], tangents[e], twist * middles[e] / length);
  }
  return directors;
}

std::vector<Bend> bends_of(std::span<const Vector> points, std::span<const Vector> directors,
                           bool closed) {
  const std::vector<Vector> tangents = tangents_of(points, closed);
  std::vector<Bend> bends(points.size());
  for (std::size_t after = closed ? 0 : 1; after < tangents.size(); ++after) {
    const std::size_t before = (after + tangents.size() - 1) % tangents.size();
    bends[after] = hinge_shape(frame_of(tangents[before], directors[before]),
                               frame_of(tangents[after], directors[after]), 0.0)
                       .bend;
  }
  return bends;
}

void add_rod(Model& model, const RodShape& shape) {
  const Rod rod{.first_vertex = model.vertices(),
                .first_edge = static_cast<int>(model.edges.size()),
                .vertices = static_cast<int>(shape.points.size()),
                .closed = shape.closed,
                .inextensible = shape.inextensible};
  const int edges = rod.edges();
  expect(rod.vertices >= (rod.closed ? 3 : 2) && std::ssize(shape.directors) == edges &&
             std::ssize(shape.rest_lengths) == edges && std::ssize(shape.radii) == edges &&
             std::ssize(shape.sections) == edges && std::ssize(shape.rest) == rod.vertices,
         "a rod's arrays must match its points");
  model.rods.push_back(rod);
  State& start = model.start;
  start.positions.insert(start.positions.end(), shape.points.begin(), shape.points.end());
  start.velocities.resize(start.positions.size());
  model.point_masses.resize(start.positions.size());
  model.sections.insert(model.sections.end(), shape.sections.begin(), shape.sections.end());

  const std::vector<Vector> tangents = tangents_of(shape.points, shape.closed);
  const std::vector<Bend> bends = bends_of(shape.points, shape.directors, shape.closed);
  for (int e = 0; e < edges; ++e) {
    model.edges.push_back({rod.first_vertex + e, rod.first_vertex + (e + 1) % rod.vertices,
                           shape.rest_lengths[e], shape.radii[e]});
    start.edges.push_back({.tangent = tangents[e], .director = shape.directors[e]});
    if (e == 0 && !rod.closed) continue;
    model.hinges.push_back({.vertex = rod.first_vertex + e,
                            .before = rod.first_edge + (e + edges - 1) % edges,
                            .after = rod.first_edge + e});
    start.hinges.push_back({bends[e].twist, shape.rest[e]});
  }
}

int add_clamp(Model& model, int vertex, const std::optional<Vector>& tangent) {
  const auto clamp = static_cast<int>(model.start.clamps.size());
  const auto [before, after] = edges_at(model, vertex);
  const int inner = hinge_at(model, vertex);

  // The curve runs on from the middle of an edge as it does through the nearest hinge.
  const auto guide_for = [&](int edge) {
    const int far = edge == before ? model.edges[edge].from : model.edges[edge].to;
    return guide_of(model, inner >= 0 ? inner : hinge_at(model, far), edge);
  };
  const int leading = before >= 0 ? before : after;
  const Guide lead = guide_for(leading);
  const double onwards = before >= 0 ? lead.share : -lead.share;
  const Frame<double> frame =
      bent(current_frame(model, model.start, leading), lead.shape.binormal,
           onwards * 2 * std::atan(norm(lead.shape.binormal) / 2), onwards * lead.shape.bend.twist);

  std::vector<std::pair<Hinge, HingeState>> halves;
  for (const int edge : {before, after}) {
    if (edge < 0) continue;
    const Guide guide = guide_for(edge);
    const Frame<double> own = current_frame(model, model.start, edge);
    const Bend bend =
        (edge == before ? hinge_shape(own, frame, 0.0) : hinge_shape(frame, own, 0.0)).bend;
    const Bend& whole = guide.strain;
    const double share = guide.share;
    const Bend strain{share * whole.before_1, share * whole.before_2, share * whole.after_1,
                      share * whole.after_2, share * whole.twist};
    const Bend rest = bend - strain;
    halves.push_back({{vertex, edge == before ? edge : -1, edge == after ? edge : -1, clamp},
                      {bend.twist, guide.is_straight_at_rest ? Bend{.twist = rest.twist} : rest}});
  }
  if (inner >= 0) {
    model.hinges.erase(model.hinges.begin() + inner);
    model.start.hinges.erase(model.start.hinges.begin() + inner);
  }
  for (const auto& [hinge, state] : halves) {
    model.hinges.push_back(hinge);
    model.start.hinges.push_back(state);
  }
  const Vector along = tangent.value_or(frame.tangent);
  model.start.clamps.push_back({along, unit(transported(frame.director, frame.tangent, along))});
  return clamp;
}

}  // namespace lissom::rod
