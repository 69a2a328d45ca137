#pragma once

// What one step of time or of load asks Newton's method to balance.

#include <vector>

#include "solvers/coupled/model.hpp"
#include "solvers/implicit_rod/linear_system.hpp"
#include "solvers/rod/elastic.hpp"

namespace lissom::implicit_rod {

/// What follows from the model alone.
struct Tables {
  explicit Tables(const coupled::Model& of);

  struct Rod {
    /// [m]
    double length = 0;
    /// [kg]
    double mass = 0;
    /// The least of its edges [N m^2].
    double bending = 0;
  };
  struct Hinge {
    rod::HingeStiffness<double> stiffness{};
    /// [rad]
    double yield = 0;
    /// [1/s]
    double creep = 0;
  };

  const coupled::Model& model;
  std::vector<Rod> rods;
  std::vector<Hinge> hinges;
  /// These are by vertex.
  std::vector<int> rod_of;
  /// [kg]
  std::vector<double> masses;
  /// [1/s]
  std::vector<double> dampings;
  /// By edge: see rod_contact::first_overlaps().
  std::vector<double> first_overlaps;
};

/// Inertia and damping act in one step like a spring, which pulls to where the motion would coast.
template <class T>
struct Spring {
  double stiffness = 0;
  T end{};
};

/// How an obstacle moves in one step: [m] and [rad].
struct Sweep {
  geometry::Pose<double> from;
  Vector move{};
  Vector turn{};

  geometry::Pose<double> at(double share) const;
};

struct Problem {
  /// [s] Zero for an equilibrium.
  double dt = 0;
  /// By vertex. Its velocity is its distance from the origin over `lag` [s], and friction opposes
  /// that move.
  std::vector<Vector> origins;
  double lag = 0;

  /// By vertex, with its weight [N].
  std::vector<Vector> forces;
  std::vector<Spring<Vector>> move_springs;
  /// By edge [N m].
  std::vector<Vector> torques;
  std::vector<Spring<double>> turn_springs;

  /// Vertices, and where they must end [m].
  std::vector<int> held;
  std::vector<Vector> targets;
  /// By body.
  std::vector<Sweep> sweeps;
  /// The share of the rods' first overlaps that may remain.
  double easing = 0;
};

/// Where Newton's method stands. Each edge's frame is the present one, and has no turn to come.
struct Iterate {
  rod::State rods;
  /// By edge, since the step began [rad].
  std::vector<double> turned;
};

/// The iterate after `share` of a step. Tensions stay as they are.
Iterate moved(const rod::Model& model, const Iterate& from, const Unknowns& step, double share);

/// The frame on one side of a hinge, where the edge may be -1.
rod::Frame<double> frame_at(const rod::State& state, const rod::Hinge& hinge, int edge);

}  // namespace lissom::implicit_rod
