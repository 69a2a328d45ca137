#pragma once

#include <algorithm>

#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "solvers/vortex/functors.hpp"
#include "solvers/vortex/ledger.hpp"
#include "solvers/vortex/summer.hpp"

namespace lissom::vortex {

/// The velocity of the free stream and a cloud, without that of bodies.
template <class Real, class Space>
class FreeFlow {
 public:
  /// Enters the sampled error of each sum in `ledger`.
  FreeFlow(Space space, const Scene& scene, Ledger& ledger, Communicator& ranks, Counters& counters)
      : space_(space),
        freestream_(vec_cast<Real>(scene.freestream)),
        core_(static_cast<Real>(scene.core_radius)),
        ledger_(ledger),
        summer_(space, scene.summation, scene.kernel, ranks, counters) {}

  /// For a cloud whose segments are new or changed.
  void rebuild(const Cloud<Real, Space>& cloud) {
    const Index tiles = (cloud.size() + tile_size - 1) / tile_size;
    for_each(space_, tiles, FindJoints<Space>{cloud.edges.span(), joints_.renew(tiles)});
    move(cloud, cloud.vertices.span());
  }

  /// For the same segments with their vertices elsewhere.
  void move(const Cloud<Real, Space>& cloud, Span<const Vec3<Real>, Space> vertices) {
    for_each(space_, cloud.size(),
             MakeSource<Real, Space>{.edges = cloud.edges.span(),
                                     .circulations = cloud.circulations.span(),
                                     .vertices = vertices,
                                     .sources = sources_.renew(cloud.size())});
  }

  /// Collective.
  void operator()(Span<const Vec3<Real>, Space> targets, Span<Vec3<Real>, Space> velocities) {
    summer_.sum(sources_.span(), joints_.span(), core_, targets, freestream_, velocities);
    const double error = summer_.last_error();
    ledger_.recent_error = std::max(ledger_.recent_error, error);
    ledger_.largest_error = std::max(ledger_.largest_error, error);
  }

 private:
  Space space_;
  Vec3<Real> freestream_;
  Real core_;
  Ledger& ledger_;
  Summer<Real, Space> summer_;
  Buffer<Source<Real>, Space> sources_;
  Buffer<Joints, Space> joints_;
};

}  // namespace lissom::vortex
