#pragma once

#include "solvers/pbf/domain.hpp"
#include "solvers/pbf/graph_laws.hpp"
#include "solvers/pbf/neighbours.hpp"
#include "solvers/pbf/scene.hpp"

namespace lissom::pbf {

/// Takes the place of Multiplier and Correction in a fluid's loop, and of Smoothing if the model
/// has a viscosity.
template <class Real, class Space>
class LearnedConstraint {
 public:
  /// Of the scene's model. All must outlive it.
  LearnedConstraint(Space space, const Scene& scene, Counters& counters, Slots<Real, Space>& slots,
                    Domain<Real, Space>& domain, const Neighbours<Real, Space>& neighbours);

  /// After each search.
  void fit_slots();
  /// Collective. Moves this rank's particles in `places`, and leaves the ghosts there as they were.
  void iterate(bool repels, const Box<Real>& tank);

  bool has_viscosity() const { return !model_.viscosity.empty(); }
  /// From `velocities` into `multipliers`.
  void smooth(Real per_poly6);

 private:
  template <class Law>
  void walk(const char* name, const Law& law);
  void iterate_two_layers(const Iteration<Real, Space>& in);
  /// Collective. What a graph's correction reads of the ghosts, beside a and b.
  void refresh_weights(const Iteration<Real, Space>& in);

  Space space_;
  const LearnedFluid& model_;
  double radius_;
  Kernel<Real> kernel_;
  Counters& counters_;
  Slots<Real, Space>& slots_;
  Domain<Real, Space>& domain_;
  const Neighbours<Real, Space>& neighbours_;

  Buffer<Quad<Real>, Space> pieces_;
  Buffer<HiddenUnit<Real>, Space> units_;
  /// The arrays of `graph_`, one after another.
  Buffer<Quad<Real>, Space> arrays_;
  Tables<Real, Space> tables_;
  Graph<Real, Space> graph_{};
};

}  // namespace lissom::pbf
