#include "solvers/pbf/source.hpp"

#include <algorithm>

#include "comm/items.hpp"
#include "math/random_stream.hpp"

namespace lissom::pbf {
namespace {

template <class Real>
Particle<Real> particle_at(const Source& source, Index site, const Scene& scene) {
  Vec3<double> position = source.position(site);
  if (source.jitter > 0) {
    RandomKey key = source.random;
    key.element = site;
    Vec3<double> shift = RandomStream(key).next_in_cube();
    if (scene.dimensions == 2) shift.z = 0;
    position = scene.walls().clamp(position + source.jitter * scene.spacing * shift);
  }
  Vec3<double> velocity = source.velocity + cross(source.spin, position - source.bounds.center());
  if (!source.velocities.empty()) velocity += source.velocities[site];
  Particle<Real> particle;
  particle.position = vec_cast<Real>(position);
  particle.velocity = vec_cast<Real>(velocity);
  return particle;
}

}  // namespace

bool Source::fills(const Vec3<double>& point, const Scene& scene) const {
  if (solid && solid->at(point).value > 0) return false;
  // Half a spacing is where fluid rests. A little less keeps a layer that rounding would drop.
  return !carve || std::ranges::none_of(scene.obstacles, [&](const Obstacle& obstacle) {
    return distance_to(obstacle, point, scene.period()) < 0.49 * scene.spacing;
  });
}

double distance_to(const Obstacle& obstacle, const Vec3<double>& point,
                   const Period<double>& period) {
  const Vec3<double> center = obstacle.solid.bounds.center();
  return obstacle.solid.at(center + period.shortest(point - center)).value;
}

template <class Real>
std::vector<Particle<Real>> make_particles(const std::vector<Source>& sources, const Scene& scene,
                                           Communicator& ranks) {
  const Period<Real> period = period_cast<Real>(scene.period());
  std::vector<Particle<Real>> particles;
  Index next_id = 0;
  for (const Source& source : sources) {
    const std::vector<Index> shares = even_shares(static_cast<Index>(source.sites()), ranks.size());
    const Index first = std::ssize(particles);
    for (Index site = shares[ranks.rank()]; site < shares[ranks.rank() + 1]; ++site) {
      if (source.fills(source.position(site), scene)) {
        particles.push_back(particle_at<Real>(source, site, scene));
      }
    }
    const std::vector<Index> ids = offsets_of(gather_each(ranks, std::ssize(particles) - first));
    for (Index i = first; i < std::ssize(particles); ++i) {
      particles[i].id = next_id + ids[ranks.rank()] + i - first;
      particles[i].position = period.wrap(particles[i].position);
    }
    next_id += ids.back();
  }
  return particles;
}

template std::vector<Particle<float>> make_particles(const std::vector<Source>&, const Scene&,
                                                     Communicator&);
template std::vector<Particle<double>> make_particles(const std::vector<Source>&, const Scene&,
                                                      Communicator&);

}  // namespace lissom::pbf
