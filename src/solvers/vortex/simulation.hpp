#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/index.hpp"
#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "exec/processor.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// A cloud of vortex segments carried by its own velocity. Every rank holds the whole state and
/// makes the same calls in the same order. No result depends on ranks, threads or device.
template <class Real>
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Classical RK4, with the sources moving at every stage.
  virtual void step(double dt) = 0;
  /// The lowest-numbered segment with an end that is not finite. Cheap enough for every step.
  virtual std::optional<Index> first_broken_segment() = 0;

  virtual SegmentArrays<Real> segments() = 0;
  /// Includes the free stream.
  virtual std::vector<Vec3<Real>> probe_velocities() = 0;

  /// The whole state: each distinct end once, in order of first appearance in the scene.
  virtual std::vector<Vec3<Real>> vertices() = 0;
  /// Takes what vertices() gave for the same scene.
  virtual void set_vertices(const std::vector<Vec3<Real>>& positions) = 0;
};

/// `Real` is float or double. `ranks` and `counters` must outlive the simulation. For CUDA, the
/// thread that uses it must have called gpu::select().
template <class Real>
std::unique_ptr<Simulation<Real>> make_simulation(const Scene& scene, const Processor& processor,
                                                  Communicator& ranks, Counters& counters);

}  // namespace lissom::vortex
