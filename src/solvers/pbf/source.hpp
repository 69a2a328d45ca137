#pragma once

// Where the fluid is at time zero.

#include <cstdint>
#include <optional>
#include <vector>

#include "math/random.hpp"
#include "solvers/pbf/lattice.hpp"
#include "solvers/pbf/particle.hpp"
#include "solvers/pbf/scene.hpp"

namespace lissom {
class Communicator;
}  // namespace lissom

namespace lissom::pbf {

/// A solid filled from a lattice, or a list of points. Either has numbered sites, some of which
/// become particles.
struct Source {
  std::optional<geometry::SolidField> solid;
  Lattice lattice;

  std::vector<Vec3<double>> points;
  /// Empty, or one for each point.
  std::vector<Vec3<double>> velocities;

  geometry::Bounds bounds;
  /// Added to every particle [m/s], with `spin` [rad/s] about the middle of the bounds.
  Vec3<double> velocity;
  Vec3<double> spin;
  /// The most by which each coordinate is shifted at random, in spacings.
  double jitter = 0;
  RandomKey random;
  /// Whether sites at obstacles stay empty.
  bool carve = false;

  double sites() const { return solid ? lattice.size() : static_cast<double>(points.size()); }
  Vec3<double> position(Index site) const {
    return solid ? lattice.at(lattice.cell(site)) : points[site];
  }
  /// Whether the site there becomes a particle.
  bool fills(const Vec3<double>& point, const Scene& scene) const;
};

/// At time zero, to the nearest periodic image of the obstacle [m].
double distance_to(const Obstacle& obstacle, const Vec3<double>& point,
                   const Period<double>& period);

/// Collective. Each rank makes a share of the particles. Ids follow the sources and their sites.
template <class Real>
std::vector<Particle<Real>> make_particles(const std::vector<Source>& sources, const Scene& scene,
                                           Communicator& ranks);

}  // namespace lissom::pbf
