#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "exec/processor.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/ledger.hpp"
#include "solvers/vortex/mesh.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// All that the next step depends on and the scene does not give.
template <class Real>
struct Snapshot {
  std::vector<Vec3<Real>> vertices;
  std::vector<Edge> edges;
  std::vector<Real> circulations;
  std::vector<Vec3<Real>> tracers;
  /// Of all forces, in order.
  std::vector<Vec3<Real>> parcels;
  Ledger ledger;
};

struct WallReport {
  /// [m/s] By body.
  std::vector<double> residuals;
  /// [m^4/s] Of the loops bound to slip bodies.
  Vec3<double> bound_impulse;
};

/// A cloud of vortex segments carried by its own velocity. Every rank holds the whole state and
/// makes the same calls in the same order. No result depends on ranks, threads or device.
template <class Real>
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Sheds, moves by classical RK4, and reseeds. Time is dt times the number of steps.
  virtual void step(double dt) = 0;

  // Cheap enough for every step.
  virtual Index segment_count() const = 0;
  virtual const Ledger& ledger() const = 0;
  /// The lowest-numbered segment with an end that is not finite.
  virtual std::optional<Index> first_broken_segment() = 0;
  /// The lowest-numbered segment whose circulation is not within +-limit.
  virtual std::optional<Index> first_circulation_above(double limit) = 0;
  /// The same for the circulation times the length.
  virtual std::optional<Index> first_strength_above(double limit) = 0;
  /// Why the bodies could not be solved.
  virtual std::optional<std::string> wall_failure() const = 0;

  // None of these changes the motion.
  virtual SegmentArrays<Real> segments() = 0;
  /// Each distinct end once. Until the cloud is reseeded, in order of first appearance.
  virtual std::vector<Vec3<Real>> vertices() = 0;
  virtual std::vector<Vec3<Real>> tracers() = 0;
  /// Of all forces, in order.
  virtual std::vector<Vec3<Real>> parcels() = 0;
  /// Includes the free stream and the bodies.
  virtual std::vector<Vec3<Real>> probe_velocities() = 0;
  virtual WallReport walls() = 0;
  /// The largest sampled error of the sums since the last call.
  virtual double take_summation_error() = 0;

  virtual Snapshot<Real> save() = 0;
  /// Takes what save() gave for the same scene.
  virtual void restore(const Snapshot<Real>& snapshot) = 0;
};

/// `Real` is float or double. `ranks` and `counters` must outlive the simulation. For CUDA, the
/// thread that uses it must have called gpu::select().
template <class Real>
std::unique_ptr<Simulation<Real>> make_simulation(Scene scene, const Processor& processor,
                                                  Communicator& ranks, Counters& counters);

}  // namespace lissom::vortex
