#pragma once

#include <algorithm>
#include <vector>

#include "comm/items.hpp"
#include "exec/counters.hpp"
#include "solvers/pbf/simulation.hpp"
#include "solvers/pbf/source.hpp"

namespace lissom::pbf {

using Vec = Vec3<double>;

inline constexpr double d = 0.1;

inline Scene open_space(int dimensions) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.spacing = d;
  scene.radius = (dimensions == 2 ? 2.5 : 2) * d;
  scene.projection.iterations = 3;
  scene.projection.k = 0.01;
  scene.viscosity = 0.1;
  return scene;
}

/// With z = 0 in 2D.
inline Vec flat(const Scene& scene, const Vec& v) {
  return {v.x, v.y, scene.dimensions == 2 ? 0 : v.z};
}

inline Source block(const Scene& scene, const Vec& low, const Vec& high, double jitter = 0) {
  Source source;
  source.bounds = {flat(scene, low), flat(scene, high)};
  source.solid = geometry::distance_field(geometry::Box{source.bounds.center(), high - low},
                                          scene.dimensions, d, d);
  source.lattice = Lattice::within(source.bounds, scene.dimensions, scene.spacing, false);
  source.jitter = jitter;
  source.carve = true;
  return source;
}

template <class Real>
std::vector<Particle<Real>> particles_of(const Source& source, const Scene& scene) {
  return make_particles<Real>({source}, scene, *lone_rank());
}

/// A simulation with what it runs on.
template <class Real>
class Trial {
 public:
  Trial(const Scene& scene, const std::vector<Particle<Real>>& all, const Processor& processor = {},
        Communicator* ranks = nullptr)
      : ranks_(ranks != nullptr ? *ranks : *alone_),
        simulation_(make_simulation<Real>(scene, processor, ranks_, counters)) {
    const std::vector<Index> shares = even_shares(std::ssize(all), ranks_.size());
    simulation_->set_particles(
        {all.begin() + shares[ranks_.rank()], all.begin() + shares[ranks_.rank() + 1]});
  }

  Simulation<Real>* operator->() { return simulation_.get(); }

  Trial& advance(int steps, double dt) {
    for (int k = 0; k < steps; ++k) simulation_->step(dt, ++steps_ * dt);
    return *this;
  }

  /// Of all ranks, by id.
  std::vector<Particle<Real>> particles() {
    std::vector<Particle<Real>> all = gather_items(ranks_, simulation_->particles());
    std::ranges::sort(all, {}, &Particle<Real>::id);
    return all;
  }

  Counters counters;

 private:
  std::unique_ptr<Communicator> alone_ = lone_rank();
  Communicator& ranks_;
  std::unique_ptr<Simulation<Real>> simulation_;
  int steps_ = 0;
};

}  // namespace lissom::pbf
