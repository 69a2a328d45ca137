#include "solvers/implicit_rod/gaps.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/implicit_rod/surface.hpp"
#include "solvers/rod/measures.hpp"
#include "solvers/rod_contact/closest.hpp"
#include "solvers/rod_contact/friction.hpp"
#include "solvers/rod_contact/pairs.hpp"

namespace lissom::implicit_rod {
namespace {

using Kind = Pair::Kind;

/// Where a rising function on [0, 1] is nearest to zero, by the Illinois method.
template <class Function>
double root_of(const Function& function) {
  std::array<double, 2> ends{0, 1};
  std::array values{function(0.0), function(1.0)};
  if (values[0] >= 0) return 0;
  if (values[1] <= 0) return 1;
  const double small = 1e-13 * (values[1] - values[0]);
  double at = 0;
  for (int round = 0, last = -1; round < 60; ++round) {
    at = ends[0] - values[0] * (ends[1] - ends[0]) / (values[1] - values[0]);
    const double value = function(at);
    if (std::abs(value) <= small || ends[1] - ends[0] < 1e-13) break;
    const int side = value > 0 ? 1 : 0;
    if (side == last) values[1 - side] /= 2;
    ends[side] = at;
    values[side] = value;
    last = side;
  }
  return at;
}

/// The most by which a point of one edge moves against a point of another [m].
double relative_move(const rod::Edge& a, const rod::Edge& b, const Unknowns& step) {
  double most = 0;
  for (const int i : {a.from, a.to}) {
    for (const int j : {b.from, b.to}) most = std::max(most, norm(step.move(i) - step.move(j)));
  }
  return most;
}

}  // namespace

Gaps::Gaps(const Tables& tables, const Problem& problem)
    : tables_(tables), model_(tables.model), problem_(problem), held_(model_.rods.vertices()) {
  for (const int vertex : problem.held) held_[vertex] = true;
}

double Gaps::travel(int body, double driven) const {
  const Sweep& sweep = problem_.sweeps[body];
  const geometry::Bounds& bounds = model_.rigid.bodies[body].bounds;
  const double radius = norm(bounds.low) + norm(bounds.high);
  return (1 - driven) * (norm(sweep.move) + radius * norm(sweep.turn));
}

bool Gaps::obstacles_move() const {
  return std::ranges::any_of(problem_.sweeps, [](const Sweep& sweep) {
    return norm(sweep.move) > 0 || norm(sweep.turn) > 0;
  });
}

int Gaps::edge_of(const Pair& pair) const {
  if (pair.kind == Kind::edges || pair.kind == Kind::edge_body) return pair.first;
  const rod::EdgesAt edges = rod::edges_at(model_.rods, pair.first);
  return edges.after >= 0 ? edges.after : edges.before;
}

int Gaps::slots(int edge, int body) const {
  const rod::Edge& of = model_.rods.edges[edge];
  const double count = of.length / (model_.rigid.bodies[body].thickness + of.radius);
  return static_cast<int>(std::ceil(std::min(count, 30.0)));
}

Friction Gaps::friction(const Pair& pair) const {
  const rod::Section& own = model_.rods.sections[edge_of(pair)];
  const auto with = [&](const auto& other) {
    return Friction{rod_contact::friction_between(own.friction, other.friction),
                    rod_contact::friction_between(own.kinetic_friction, other.kinetic_friction)};
  };
  if (pair.kind == Kind::edges) return with(model_.rods.sections[pair.second]);
  return with(pair.kind == Kind::vertex_floor ? model_.rigid.floor->material
                                              : model_.rigid.bodies[pair.second].material);
}

Gap Gaps::vertices_of(const Pair& pair) const {
  if (pair.kind == Kind::vertex_floor || pair.kind == Kind::vertex_body) {
    return {.count = 1, .vertices = {pair.first}};
  }
  const rod::Edge& a = model_.rods.edges[pair.first];
  if (pair.kind == Kind::edge_body) return {.count = 2, .vertices = {a.from, a.to}};
  const rod::Edge& b = model_.rods.edges[pair.second];
  return {.count = 4, .vertices = {a.from, a.to, b.from, b.to}};
}

Gaps::Points Gaps::points_of(const Gap& gap, const rod::State& state) {
  Points points;
  for (int i = 0; i < gap.count; ++i) points[i] = state.positions[gap.vertices[i]];
  return points;
}

void Gaps::measure_body(const Pair& pair, const Points& points, double driven, Gap& gap) const {
  const rigid::Body& body = model_.rigid.bodies[pair.second];
  const Sweep& sweep = problem_.sweeps[pair.second];
  const geometry::Pose<double> pose = sweep.at(driven);
  Vector point = points[0];
  if (pair.kind == Kind::edge_body) {
    // A slight pull to the middle of the slot keeps the nearest point from leaping on a flat face.
    const double pull = 4e-3 * gap.reach;
    const int count = slots(pair.first, pair.second);
    const Vector along = (points[1] - points[0]) / count;
    const Vector first = pose.to_body(points[0] + pair.slot * along);
    const Vector way = pose.rotation.undo(along);
    const double within = root_of([&](double s) {
      return dot(distance_to(body, first + s * way).normal, way) + pull * (s - 0.5);
    });
    const double share = (pair.slot + within) / count;
    gap.weights = {1 - share, share};
    gap.distance = pull * (within - 0.5) * (within - 0.5) / 2;
    point += (pair.slot + within) * along;
  }
  const geometry::Distance<double> distance = distance_to(body, pose.to_body(point));
  gap.distance += distance.value;
  gap.normal = pose.rotation.apply(distance.normal);
  const Vector whole = sweep.move + cross(sweep.turn, point - pose.position);
  gap.to_come = (1 - driven) * whole;
  gap.surface_slip = (problem_.dt > 0 ? problem_.lag / problem_.dt : 1) * whole;
}

Gap Gaps::between(const Pair& pair, const Points& points, double driven) const {
  Gap gap = vertices_of(pair);
  gap.reach = model_.rods.edges[edge_of(pair)].radius;
  gap.weights = {1};
  if (pair.kind == Kind::edges) {
    gap.reach += model_.rods.edges[pair.second].radius;
    const auto [s, t, separation] =
        rod_contact::closest_points(points[0], points[1], points[2], points[3], gap.reach);
    gap.weights = {1 - s, s, t - 1, -t};
    gap.normal = -rod_contact::normal_of(separation, points[1] - points[0], points[3] - points[2],
                                         gap.reach);
    gap.distance = norm(separation);
    gap.allowed = problem_.easing *
                  std::min(tables_.first_overlaps[pair.first], tables_.first_overlaps[pair.second]);
  } else if (pair.kind == Kind::vertex_floor) {
    gap.normal = {0, 0, 1};
    gap.distance = points[0].z - model_.rigid.floor->height;
  } else {
    measure_body(pair, points, driven, gap);
  }
  return gap;
}

Gap Gaps::at(const Pair& pair, const rod::State& state, double driven) const {
  return between(pair, points_of(vertices_of(pair), state), driven);
}

Gap Gaps::after(const Pair& pair, const rod::State& state, const Unknowns& step, double driven,
                double share) const {
  const Gap gap = vertices_of(pair);
  Points points = points_of(gap, state);
  for (int i = 0; i < gap.count; ++i) points[i] += share * step.move(gap.vertices[i]);
  return between(pair, points, driven + share * (1 - driven));
}

// By differences of the exact gradient, since a sampled field has no second derivatives. They steer
// the iterations and have no part in the solution.
void Gaps::add_curvature(const Pair& pair, const rod::State& state, double driven, double weight,
                         Block& block) const {
  if (pair.kind == Kind::vertex_floor) return;
  const Gap gap = at(pair, state, driven);
  const double nudge = 1e-7 * gap.reach;
  for (int i = 0; i < gap.count; ++i) {
    for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
      Points points = points_of(gap, state);
      points[i] += nudge * axis;
      const Gap nudged = between(pair, points, driven);
      if (norm(nudged.normal - gap.normal) > 1e-3) continue;
      block.add_both(weight / (2 * nudge), Form().add(i, axis),
                     nudged.form(nudged.normal).add(-1, gap.form(gap.normal)));
    }
  }
}

void Gaps::add_near_edges(const rod::State& state, const Unknowns& step,
                          std::vector<Pair>& pairs) const {
  const rod::Model& rods = model_.rods;
  Vector mean;
  for (int v = 0; v < rods.vertices(); ++v) mean += step.move(v) / rods.vertices();
  double farthest = 0;
  for (int v = 0; v < rods.vertices(); ++v)
    farthest = std::max(farthest, norm(step.move(v) - mean));
  double size = 0;
  for (const rod::Edge& edge : rods.edges) size += (edge.length + edge.radius) / rods.edges.size();

  // A long step is searched in slices, or each edge would be near all others.
  const int slices = static_cast<int>(std::clamp(std::ceil(farthest / (2 * size)), 1.0, 256.0));
  std::vector<Vector> positions(rods.vertices());
  for (int slice = 0; slice < slices; ++slice) {
    for (int v = 0; v < rods.vertices(); ++v) {
      positions[v] = state.positions[v] + (slice + 0.5) / slices * step.move(v);
    }
    for (const auto& close :
         rod_contact::close_pairs(rods, model_.contact, positions, farthest / slices)) {
      const rod::Edge& a = rods.edges[close.first];
      const rod::Edge& b = rods.edges[close.second];
      // Nothing can part edges that start within each other and are both held.
      const bool rooted =
          (held_[a.from] || held_[a.to]) && (held_[b.from] || held_[b.to]) &&
          std::min(tables_.first_overlaps[close.first], tables_.first_overlaps[close.second]) > 0;
      if (!rooted && close.gap <= relative_move(a, b, step) / (2 * slices)) {
        pairs.push_back({Kind::edges, close.first, close.second});
      }
    }
  }
}

std::vector<Pair> Gaps::near(const rod::State& state, const Unknowns& step, double driven) const {
  const rod::Model& rods = model_.rods;
  std::vector<Pair> pairs;
  if (model_.contact.enabled) add_near_edges(state, step, pairs);
  for (int v = 0; !model_.rigid.is_empty() && v < rods.vertices(); ++v) {
    if (held_[v]) continue;
    const int e = edge_of({Kind::vertex_floor, v});
    const rod::Edge& edge = rods.edges[e];
    const Vector& point = state.positions[v];
    if (model_.rigid.floor &&
        point.z + std::min(0.0, step.move(v).z) < model_.rigid.floor->height + edge.radius) {
      pairs.push_back({Kind::vertex_floor, v});
    }
    for (int b = 0; b < std::ssize(model_.rigid.bodies); ++b) {
      const double room =
          distance_to(model_.rigid.bodies[b], problem_.sweeps[b].at(driven).to_body(point)).value -
          edge.radius - travel(b, driven) - norm(step.move(v));
      if (room < 0) pairs.push_back({Kind::vertex_body, v, b});
      if (edge.from != v || held_[edge.to] ||
          room > norm(state.positions[edge.to] - point) + norm(step.move(edge.to) - step.move(v))) {
        continue;
      }
      for (int slot = 0; slot < slots(e, b); ++slot) pairs.push_back({Kind::edge_body, e, b, slot});
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

// Conservative advancement: no distance shrinks faster than the fastest of its points moves.
double Gaps::safe_share(const Pair& pair, const rod::State& state, const Unknowns& step,
                        double driven, double most) const {
  if (pair.kind == Kind::vertex_floor) return most;
  const Gap gap = at(pair, state, driven);
  // Only a start can be this close, and it has no side to stay on.
  if (gap.distance < 0.01 * gap.reach) return most;
  const double speed =
      pair.kind == Kind::edges
          ? relative_move(model_.rods.edges[pair.first], model_.rods.edges[pair.second], step)
          : travel(pair.second, driven) + std::max(norm(step.move(gap.vertices[0])),
                                                   norm(step.move(gap.vertices[gap.count - 1])));
  const double least = std::clamp(gap.distance / 2, 0.02 * gap.reach, 0.25 * gap.reach);
  double share = 0;
  double room = gap.distance - least;
  for (int round = 0; round < 500 && room > 0.1 * least; ++round) {
    if (room >= (most - share) * speed) return most;
    share += room / speed;
    room = after(pair, state, step, driven, share).distance - least;
  }
  return share;
}

}  // namespace lissom::implicit_rod
