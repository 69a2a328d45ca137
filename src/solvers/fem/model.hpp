#pragma once

// A soft body and what acts on it, in doubles and SI units. docs/fem-method.md has the equations.
// In 2D every z is zero, and the body is a sheet of unit thickness in plane stress.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/element_mesh.hpp"
#include "geometry/motion.hpp"
#include "solvers/fem/law.hpp"

namespace lissom::fem {

struct Material {
  Law law = Law::polynomial;
  /// [Pa]
  double youngs_modulus = 1;
  double poisson_ratio = 0.3;
  /// [kg/m^3]
  double density = 1;
  /// [s] A mode of angular frequency w has the damping ratio `damping` * w / 2.
  double damping = 0;
};

struct Spring {
  /// Two nodes that are apart at rest.
  std::array<Index, 2> nodes{};
  /// [N/m]
  double stiffness = 0;
  /// [N s/m]
  double damping = 0;
  /// [m]
  double rest_length = 0;
};

/// Nodes that are fixed, or follow a rigid motion. Where holds overlap, the last one counts.
struct Hold {
  std::vector<Index> nodes;
  /// The nodes are free along the other axes.
  std::array<bool, 3> axes{true, true, true};
  geometry::Motion motion;
};

/// Nodes stay where dot(normal, position) >= height. None may start below it.
struct Floor {
  /// A unit vector.
  Vec3<double> normal{0, 0, 1};
  /// [m]
  double height = 0;
  /// Coulomb's coefficient. The static method ignores it.
  double friction = 0;
};

enum class Method : unsigned char {
  /// Explicit: symplectic Euler.
  symplectic,
  /// Implicit: backward Euler.
  backward,
  /// Static: each step finds the equilibrium at its end time t, with gravity and loads scaled by
  /// min(t, 1). So n steps of 1 / n apply them in n increments. Velocities stay zero.
  equilibrium,
};

struct NewtonLimits {
  /// Of the unbalanced force, relative to that at the start of the step or to the loads.
  double tolerance = 1e-8;
  int max_iterations = 100;
};

struct Model {
  /// At rest. Every node is in an element, and there are fewer than 2^28 elements.
  std::shared_ptr<const geometry::ElementMesh> mesh;
  std::vector<Material> materials;
  /// For each element, its place in `materials`. Empty means the first for all.
  std::vector<std::int32_t> material_of;
  std::vector<Spring> springs;
  std::vector<Hold> holds;
  /// [N] on each node, or empty.
  std::vector<Vec3<double>> loads;
  /// [m/s^2]
  Vec3<double> gravity;
  /// [1/s] Slows all motion, rigid motion too.
  double drag = 0;
  std::optional<Floor> floor;

  Method method = Method::symplectic;
  NewtonLimits newton;

  Index material_index(Index element) const {
    return material_of.empty() ? 0 : material_of[element];
  }
};

/// Each element's mass in equal parts on its nodes [kg].
std::vector<double> node_masses(const Model& model);

/// Models with equal keys can share a batch. They have the same mesh, laws by element, spring ends
/// and method, and all or none have damping, and a floor. Other numbers and the holds may differ.
std::string batch_key(const Model& model);

struct StableStep {
  /// [s] 0.7 of the limit at rest, which leaves room for stiffening. Infinite if no node is free.
  double dt = 0;
  /// The highest angular frequency at rest [rad/s].
  double frequency = 0;
  /// The stiffest element at the node that is stiffest for its mass.
  Index element = 0;
};

/// For the explicit method. It costs about as much as a hundred steps.
StableStep stable_step(const Model& model);

}  // namespace lissom::fem
