#pragma once

// What is worked out once for a body, on the host, in double precision and in the body's frame.

#include <vector>

#include "solvers/vortex/bodies/body.hpp"

namespace lissom::vortex {

/// One vortex loop for each face of the body, on or near its surface. An edge carries the strength
/// of its left loop minus that of its right one.
struct Lattice {
  std::vector<Vec3<double>> vertices;
  std::vector<geometry::MeshEdge> edges;
};

/// `body` is one of `bodies`, from which its loops keep clear.
Lattice lattice_of(const Body& body, const std::vector<Body>& bodies);

/// The velocity components that a body imposes at each sample: the normal one, or all three.
inline int components_of(WallCondition condition) {
  return condition == WallCondition::slip ? 1 : 3;
}

/// The matrix, by rows, that takes the velocities still wanted at the samples to the strengths of
/// the loops that best supply them. It has a row for each face, and a column for each component of
/// each sample.
std::vector<double> least_squares_matrix(const Body& body, const Lattice& lattice);

/// By sample: the wall's velocity when the body turns at 1 rad/s. The flow within shed loops is
/// irrotational, and strengths that chase a rigid rotation grow without bound. So a shedding wall
/// takes the irrotational flow that has the same normal velocity.
std::vector<Vec3<double>> turning_velocities(const Body& body, const Lattice& lattice);

}  // namespace lissom::vortex
