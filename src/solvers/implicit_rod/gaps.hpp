#pragma once

// How far rods are from each other, the floor and the obstacles.

#include <compare>

#include "solvers/implicit_rod/problem.hpp"

namespace lissom::implicit_rod {

/// Two things that may touch.
struct Pair {
  enum class Kind : unsigned char { edges, vertex_floor, vertex_body, edge_body };
  Kind kind = Kind::edges;
  int first = 0;
  int second = 0;
  /// Which part of an edge faces a body.
  int slot = 0;

  auto operator<=>(const Pair&) const = default;
};

struct Gap {
  /// The weighted sum of their moves is that of the first side against the second.
  int count = 0;
  std::array<int, 4> vertices{};
  std::array<double, 4> weights{};
  /// Towards the first side.
  Vector normal{};
  /// From centre line to centre line or surface, and that at which they touch [m].
  double distance = 0;
  double reach = 0;
  /// What remains of an overlap at the start [m].
  double allowed = 0;
  /// How far an obstacle's point has yet to go, and how far it goes in the problem's lag [m].
  Vector to_come{};
  Vector surface_slip{};

  double overlap() const { return reach - allowed - distance; }
  /// The move of the first side against the second, along a direction.
  Form form(const Vector& direction) const {
    Form result;
    for (int i = 0; i < count; ++i) result.add(i, weights[i] * direction);
    return result;
  }
};

struct Friction {
  double resting = 0;
  double sliding = 0;
};

/// `driven` is always the share of their way that the obstacles have gone. They go the rest of it
/// during a step.
class Gaps {
 public:
  Gaps(const Tables& tables, const Problem& problem);

  bool obstacles_move() const;
  Friction friction(const Pair& pair) const;
  Gap at(const Pair& pair, const rod::State& state, double driven) const;
  /// After a share of a step.
  Gap after(const Pair& pair, const rod::State& state, const Unknowns& step, double driven,
            double share) const;
  /// Adds a multiple of the distance's second derivatives.
  void add_curvature(const Pair& pair, const rod::State& state, double driven, double weight,
                     Block& block) const;
  /// All that may touch during a step, in order.
  std::vector<Pair> near(const rod::State& state, const Unknowns& step, double driven) const;
  /// A share of a step, up to `most`, in which the distance stays well above zero.
  double safe_share(const Pair& pair, const rod::State& state, const Unknowns& step, double driven,
                    double most) const;

 private:
  using Points = std::array<Vector, 4>;

  /// With only its count and vertices.
  Gap vertices_of(const Pair& pair) const;
  static Points points_of(const Gap& gap, const rod::State& state);
  Gap between(const Pair& pair, const Points& points, double driven) const;
  void measure_body(const Pair& pair, const Points& points, double driven, Gap& gap) const;
  int edge_of(const Pair& pair) const;
  int slots(int edge, int body) const;
  /// At most how far any point of a body has yet to go [m].
  double travel(int body, double driven) const;
  void add_near_edges(const rod::State& state, const Unknowns& step,
                      std::vector<Pair>& pairs) const;

  const Tables& tables_;
  const coupled::Model& model_;
  const Problem& problem_;
  std::vector<bool> held_;
};

}  // namespace lissom::implicit_rod
