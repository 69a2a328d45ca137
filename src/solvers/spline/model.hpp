#pragma once

// One beam as a cubic B-spline with roll: what is fixed, what moves, and what drives it.

#include <array>
#include <span>
#include <vector>

#include "geometry/motion.hpp"
#include "solvers/spline/band.hpp"
#include "solvers/spline/basis.hpp"
#include "solvers/spline/strain.hpp"

namespace lissom::spline {

/// One number for each control point of a span, at each of four points of it.
using Weights = std::array<Four, 4>;

struct Span {
  /// At its Gauss points. Derivatives are by the length at rest.
  Weights value, slope, bend;
  /// Of the beam at rest that each Gauss point stands for [m].
  Four length;
  /// EI about the director, EI across it, and GJ [N m^2].
  Vec3<Four> stiffness;
  /// The rates of turning at which it stores no energy [1/m].
  Vec3<Four> natural;
  /// About the tangent [kg m].
  Four inertia;
  /// Stretching has points of its own. Those beyond `stretch_points` have no length.
  Weights stretch_slope;
  Four stretch_length;
  Four stretch_share;
  /// EA [N]
  Four stretch_stiffness;
  int stretch_points = 0;
  /// Its first control point.
  int first = 0;
};

/// A row of a matrix that does not mix x, y, z and the roll, from `reach` points before its own.
using Row = std::array<Four, 2 * reach + 1>;

struct Hold {
  /// Among `Model::stations`.
  int station = 0;
  bool clamped = false;
};

struct Model {
  std::vector<Span> spans;
  /// Consistent, with the twist inertia for the roll. The drag is the same times its rates.
  std::vector<Row> mass;
  std::vector<Row> drag;
  /// What each control point carries of the weight [kg].
  std::vector<double> masses;
  /// Where holds, loads and springs act. Derivatives are by the length at rest.
  std::vector<Station> stations;
  std::vector<Hold> holds;
  /// At rest [m].
  double length = 0;

  int points() const { return static_cast<int>(masses.size()); }
};

struct SpanState {
  Local<Four> at;
  Reference<Four> frames;
  /// Those of a `Strain`.
  Vec3<Four> rates;
  /// r' and its length, at the points of stretching.
  Vec3<Four> slope;
  Four stretch;
};

/// A hold acts through a stiff spring, whose force is added to the reaction in each iteration, so
/// that it ends without any give.
struct HoldState {
  /// On the beam: the force [N], and the torque about the tangent [N m].
  Four reaction;
  /// Of that spring, against a shift and a roll.
  Four stiffness;
  /// What keeps r' on the clamp's line [N m], that spring's stiffness, and the line it was made
  /// for.
  Vector guide;
  double guide_stiffness = 0;
  Vector line;
};

/// What the last steps have learnt about Newton's method.
struct Reuse {
  /// What the factors were made for. A step of zero means that they are not to be used again.
  double dt = 0;
  double springs = 0;
  /// Of a correction to the one before it, raised in each step that does not measure it.
  double contraction = 1;
  /// Whether they are of the rough matrix, and whether a later step has used them.
  int is_rough = 0;
  int has_lasted = 0;
  /// So many steps do not try old factors, and the rough matrix, since they failed.
  int old_pause = 0;
  int rough_pause = 0;
};

struct State {
  /// Of the control points: [m] and [rad], and their rates.
  std::vector<Four> points;
  std::vector<Four> velocities;
  /// What the last step added to the velocities.
  std::vector<Four> gains;
  std::vector<SpanState> spans;
  /// By station, as in a `Reference`.
  std::vector<Vector> normals;
  std::vector<HoldState> holds;
  Band factors;
  std::vector<Reuse> reuse{1};

  void visit_fields(const auto& visit) {
    visit("points", points);
    visit("velocities", velocities);
    visit("gains", gains);
    visit("spans", spans);
    visit("normals", normals);
    visit("holds", holds);
    visit("factors", factors.entries());
    visit("reuse", reuse);
  }
};

/// A section's director, tangent x director and tangent, as the x, y and z of a rotation.
using Attitude = geometry::Rotation<double>;

/// What acts at a station: a load that keeps its direction, and a spring with a damper.
struct Pull {
  int station = 0;
  /// [N] and [N m]
  Vector force{};
  Vector torque{};
  /// Of the spring's other end. Its rotation is the attitude that the section is turned towards.
  geometry::Pose<double> anchor{};
  /// [N/m] and [N s/m]
  double stiffness = 0;
  double damping = 0;
  /// [N m/rad] and [N m s/rad]
  double turning_stiffness = 0;
  double turning_damping = 0;
};

struct Forcing {
  /// [m/s^2]
  Vector gravity;
  /// By hold, at the end of the step. The rotation is a clamp's attitude.
  std::vector<geometry::Pose<double>> holds;
  /// At the instant at which the forces are taken.
  std::vector<Pull> pulls;
};

/// Control points on their way to the end of a step.
struct Trial {
  /// From the state to that end.
  std::span<const Four> shift;
  /// How far along the forces are taken: 1/2 is the implicit midpoint rule, 1 backward Euler.
  double weight = 1;
  /// 1 / dt, or 0 at rest.
  double rate = 0;
};

/// One row of a matrix, times a vector.
inline Four row_times(const std::vector<Row>& rows, int point, std::span<const Four> values) {
  const int count = static_cast<int>(values.size());
  Four sum;
  for (int i = -reach; i <= reach; ++i) {
    if (point + i >= 0 && point + i < count)
      sum = fma(rows[point][reach + i], values[point + i], sum);
  }
  return sum;
}

/// Adds such a matrix, with a factor for each of the four parts.
inline void add_rows(const std::vector<Row>& rows, const Four& factor, Band& to) {
  const int count = static_cast<int>(rows.size());
  for (int point = 0; point < count; ++point) {
    for (int i = -reach; i <= reach; ++i) {
      if (point + i < 0 || point + i >= count) continue;
      to.add_diagonal(point, point + i, factor * rows[point][reach + i]);
    }
  }
}

}  // namespace lissom::spline
