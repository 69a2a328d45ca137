#pragma once

// Discrete elastic rods: what is fixed, what moves, and what drives it. docs/rod.md has the
// equations. Each edge carries a material frame: its director, tangent x director, and its tangent.

#include <optional>
#include <span>
#include <vector>

#include "math/vec3.hpp"

namespace lissom::rod {

/// The material of an edge, summed over its cross-section.
template <class T>
struct SectionOf {
  /// EA [N]. An inextensible rod ignores it.
  T stretch{};
  /// EI [N m^2], against turning about the director and about tangent x director.
  T bend_1{};
  T bend_2{};
  /// GJ [N m^2]
  T twist{};
  /// [kg/m]
  T mass{};
  /// About the tangent [kg m].
  T inertia{};
  /// The rates at which velocity and spin decay [1/s].
  T damping{};
  T twist_damping{};
  /// Coulomb coefficients, at rest and sliding.
  T friction{};
  T kinetic_friction{};
  /// Elastic curvature above `yield` [1/m] becomes permanent at the rate `creep` [1/s]. With no
  /// creep the edge is elastic.
  T yield{};
  T creep{};
};
using Section = SectionOf<double>;

/// How one frame is turned against the one before it.
template <class T>
struct BendOf {
  /// The binormal 2 t- x t+ / (1 + t- . t+), along the first two axes of each frame.
  T before_1{};
  T before_2{};
  T after_1{};
  T after_2{};
  /// [rad]
  T twist{};
};
using Bend = BendOf<double>;

/// The frame of an edge as it was when forces were last computed. The present one follows by
/// parallel transport to the present tangent, and then a rotation by `turn`: see current_frame().
struct EdgeState {
  Vec3<double> tangent;
  Vec3<double> director;
  /// [rad]
  double turn = 0;
  /// About the tangent [rad/s].
  double spin = 0;
  /// That held an inextensible edge in the last step [N]. No later step depends on it.
  double tension = 0;
};

struct ClampState {
  Vec3<double> tangent;
  Vec3<double> director;
};

struct HingeState {
  /// When forces were last computed [rad]. It tells whole turns apart, which the frames cannot.
  double twist = 0;
  /// Where it stores no energy. Only plastic flow changes it.
  Bend rest;
};

struct State {
  /// [m]
  std::vector<Vec3<double>> positions;
  /// [m/s]
  std::vector<Vec3<double>> velocities;
  std::vector<EdgeState> edges;
  std::vector<ClampState> clamps;
  std::vector<HingeState> hinges;
};

/// Its vertices and edges are numbered in a row. A closed rod's last edge ends at its first vertex.
struct Rod {
  int first_vertex = 0;
  int first_edge = 0;
  int vertices = 0;
  bool closed = false;
  bool inextensible = false;

  int edges() const { return closed ? vertices : vertices - 1; }
};

struct Edge {
  int from = 0;
  int to = 0;
  /// At rest [m].
  double length = 0;
  /// For contact [m].
  double radius = 0;
};

/// Joins two edges at a vertex, or a clamp and an edge. It is as compliant as the halves of its
/// edges in series, so one at a clamp is about twice as stiff.
struct Hinge {
  int vertex = 0;
  /// Edges. One of them is -1 where the hinge has a clamp on that side.
  int before = -1;
  int after = -1;
  int clamp = -1;
};

/// A place where a Control acts.
struct Handle {
  int vertex = 0;
  /// Which clamp fixes the rod's direction and twist there, or -1.
  int clamp = -1;
  /// Whether it takes the control's torque, which the edges at the vertex share equally.
  bool takes_torque = false;
};

/// What a handle or a driven body does during some steps.
template <class T>
struct ControlOf {
  /// Where the last of those steps leaves it, at constant speed [m].
  Vec3<T> position;
  /// Of a clamp or a body [rad/s].
  Vec3<T> spin;
  /// On a handle, fixed in direction: [N] and [N m].
  Vec3<T> force;
  Vec3<T> torque;
  /// 1 if a handle holds its vertex to `position`, 0 if it leaves it free. A clamp never lets go of
  /// the direction.
  T grip{};
};
using Control = ControlOf<double>;

struct Model {
  std::vector<Rod> rods;
  std::vector<Edge> edges;
  /// By edge.
  std::vector<Section> sections;
  std::vector<Hinge> hinges;
  /// By vertex, beside half the mass of its edges [kg].
  std::vector<double> point_masses;
  /// No two that grip at once share a vertex.
  std::vector<Handle> handles;
  State start;
  /// Round, elastic and naturally straight rods take a quicker formula, in which curvature at rest
  /// has no derivative and the two bending stiffnesses share theirs. This forbids it.
  bool general_hinges = false;

  int vertices() const { return static_cast<int>(point_masses.size()); }
};

/// One rod to add. Edges are not folded back on each other and have a length.
struct RodShape {
  bool closed = false;
  bool inextensible = false;
  /// At the start [m].
  std::vector<Vec3<double>> points;
  /// The rest of these are by edge. Directors are unit vectors across their edges.
  std::vector<Vec3<double>> directors;
  std::vector<double> rest_lengths;
  std::vector<double> radii;
  std::vector<Section> sections;
  /// The natural shape, by vertex, as bends_of() gives it. Zeros make it straight.
  std::vector<Bend> rest;
};

/// Directors that follow a polyline without twist, from the part of `first` across its first edge
/// (any direction if it has none), and then turn evenly by `twist` [rad] from end to end. On a loop
/// they turn further, by at most half a turn, to meet the first again.
std::vector<Vec3<double>> transported_directors(std::span<const Vec3<double>> points, bool closed,
                                                const Vec3<double>& first, double twist = 0);

/// By vertex; zero at the ends of an open rod. Twists lie within half a turn.
std::vector<Bend> bends_of(std::span<const Vec3<double>> points,
                           std::span<const Vec3<double>> directors, bool closed);

/// It starts at rest.
void add_rod(Model& model, const RodShape& shape);

/// Fixes direction and twist at a vertex that has no clamp yet, and returns the clamp's number. It
/// lies along the curve at that very point, unless a unit `tangent` is given. Add all rods first.
int add_clamp(Model& model, int vertex, const std::optional<Vec3<double>>& tangent = {});

}  // namespace lissom::rod
