#pragma once

// One strand, what surrounds it, and its state. docs/strand-method.md has the equations.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/distance.hpp"
#include "solvers/strand/gauss.hpp"
#include "solvers/strand/helix.hpp"

namespace lissom::strand {

/// Where something is at a time [s], with its rotation since time zero.
using Track = std::function<geometry::Pose<double>(double)>;

struct Obstacle {
  /// From a point in its own frame.
  std::function<geometry::Distance<double>(const Vector&)> distance;
  /// Null if its frame is the world's.
  Track track;
  /// A contact has the geometric means of these and the strand's.
  double friction = 0;
  double kinetic_friction = 0;
  /// Half of its width where it is narrow [m].
  double thickness = HUGE_VAL;
};

/// The drag on a length of strand is density * coefficient * radius * |u| u, where u is the part of
/// the air's relative velocity that is across it.
struct Wind {
  /// [m/s]
  Vector velocity;
  /// Adds gust * sin(2 pi (t - x . slowness) / period): [m/s], [s/m] and [s].
  Vector gust;
  Vector slowness;
  double period = 1;
  /// [kg/m^3]
  double density = 0;
  double coefficient = 0;

  Vector at(const Vector& place, double time) const;
};

struct World {
  /// [m/s^2]
  Vector gravity;
  std::optional<Wind> wind;
  std::vector<Obstacle> obstacles;
};

/// Of one element.
struct Material {
  /// GJ, and EI about n1 and n2, all above zero [N m^2].
  Vector stiffness;
  /// [kg/m], and about the tangent [kg m].
  double mass = 0;
  double inertia = 0;
  /// [m]
  double radius = 0;
  /// The rates at which velocity and spin decay [1/s].
  double damping = 0;
  double twist_damping = 0;
  /// The viscous moment is this times the rate of the elastic one [s].
  double relaxation_time = 0;
  double friction = 0;
  double kinetic_friction = 0;
};

/// A point of the material at which forces act.
struct Site {
  int element = 0;
  /// Its node of the quadrature, or -1.
  int node = -1;
  /// The first node of the piece that it lies in, and the weights [m] with which that piece's nodes
  /// integrate up to it.
  int piece = 0;
  gauss::Row row{};
  /// From the root, and from the start of its element [m].
  double distance = 0;
  double within = 0;
  /// The length that it stands for [m], and its mass [kg].
  double weight = 0;
  double mass = 0;
};

/// A mass, a force and a torque at one place. The last two keep their directions.
struct Load {
  /// From the root [m].
  double distance = 0;
  /// [kg], [N] and [N m].
  double mass = 0;
  Vector force;
  Vector torque;
  /// Of the force and the torque, between two times. Null for all of them at all times.
  std::function<double(double, double)> share;
  /// Set by make_model().
  int site = 0;
};

struct Model {
  Helix drawn;
  std::vector<Material> materials;
  /// The coordinates at which it stores no energy [1/m].
  std::vector<double> natural;
  /// The diagonal of K [N m^3].
  std::vector<double> stiffness;
  /// Null for a root that stays.
  Track root;
  std::vector<Load> loads;

  /// Of each element's quadrature. They never change, so neither do the sites.
  std::vector<int> pieces;
  /// From root to tip. The first is the root.
  std::vector<Site> sites;
  /// The sites that can touch, in order.
  std::vector<int> probes;
  /// By probe and obstacle: the distance at which contact begins. Minus infinity for never [m].
  std::vector<double> reaches;
  /// What its stiffness, weight and loads make a large force [N].
  double force_scale = 0;
  double length = 0;

  /// Of a probe against an obstacle, and along it while it sticks [N/m].
  double contact_stiffness() const { return 1e6 * force_scale / length; }
  double sticking_stiffness() const { return contact_stiffness() / 10; }
  Pose root_at(double time) const;
};

struct Design {
  Helix drawn;
  std::vector<Material> materials;
  /// Empty for the drawn ones.
  std::vector<double> natural;
  std::vector<Load> loads;
  /// The distances from the root at which it can touch [m].
  std::vector<double> probes;
};

Model make_model(Design design, const World& world);

/// Multiplies all stiffnesses.
void stiffen(Model& model, const World& world, double factor);

/// Four to an element, or more where an obstacle could pass between them. None without obstacles.
std::vector<double> even_probes(const Helix& helix, const World& world);

/// What a probe last felt of an obstacle.
struct Grip {
  /// In the obstacle's frame [N].
  Vector force;
  /// Since it last stuck [m].
  double slid = 0;
};

struct State {
  Helix helix;
  /// Of the coordinates in the last step [1/(m s)].
  std::vector<double> rates;
  /// By site: [m/s], and about the tangent [rad/s].
  std::vector<Vector> velocities;
  std::vector<double> spins;
  /// By site: all outer forces, less mass times acceleration [N].
  std::vector<Vector> pulls;
  /// By probe and obstacle.
  std::vector<Grip> grips;
  /// Of the loads and the spin's inertia together [N m].
  Vector torque;
};

/// At rest as it is drawn, with its weight on its root.
State drawn_state(const Model& model, const World& world);

/// Calls `visit` with a span of doubles for each part of a state that changes.
void visit_numbers(State& state, const std::function<void(std::span<double>)>& visit);

}  // namespace lissom::strand
