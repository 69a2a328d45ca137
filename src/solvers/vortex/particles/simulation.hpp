#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "exec/processor.hpp"
#include "solvers/vortex/particles/particle.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// All that the next step depends on.
template <class Real>
struct ParticleState {
  std::vector<Particle<Real>> particles;
  /// By particle [m^2/s]: that of the segment it stands for. It decays, and decides deletion.
  std::vector<Real> circulations;
  std::vector<Particle<Real>> tracers;
};

/// Vortex particles, or point vortices in a plane, carried by their own velocity. Every rank holds
/// the whole state and makes the same calls. No result depends on ranks, threads or device.
template <class Real>
class ParticleSimulation {
 public:
  ParticleSimulation() = default;
  ParticleSimulation(const ParticleSimulation&) = delete;
  ParticleSimulation& operator=(const ParticleSimulation&) = delete;
  virtual ~ParticleSimulation() = default;

  /// Classical RK4, then decay, emission and deletion. `number` counts from 1.
  virtual void step(double dt, Index number) = 0;
  /// The lowest-numbered particle that is not finite. Cheap enough for every step.
  virtual std::optional<Index> first_broken_particle() = 0;
  /// The lowest-numbered particle whose strength is larger [m^3/s]. As cheap.
  virtual std::optional<Index> first_strength_above(double limit) = 0;
  virtual Index count() const = 0;
  /// Includes the free stream.
  virtual std::vector<Vec3<Real>> probe_velocities() = 0;

  virtual ParticleState<Real> state() = 0;
  virtual void set_state(const ParticleState<Real>& state) = 0;
};

/// Each segment, emitted ones too, becomes a particle at its midpoint. Particles are neither split
/// nor merged, and the scene must have no bodies and no forces. `ranks` and `counters` must outlive
/// it.
template <class Real>
std::unique_ptr<ParticleSimulation<Real>> make_particle_simulation(const Scene& scene,
                                                                   const Processor& processor,
                                                                   Communicator& ranks,
                                                                   Counters& counters);

/// Point vortices, in the place of the scene's segments. The core radius may be zero.
template <class Real>
std::unique_ptr<ParticleSimulation<Real>> make_planar_simulation(
    const std::vector<Particle<double>>& vortices, const Scene& scene, const Processor& processor,
    Communicator& ranks, Counters& counters);

}  // namespace lissom::vortex
