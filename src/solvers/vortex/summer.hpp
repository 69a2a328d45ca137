#pragma once

#include <memory>

#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "exec/span.hpp"
#include "solvers/vortex/biot_savart.hpp"
#include "solvers/vortex/summation.hpp"

namespace lissom::vortex {

/// Sums the velocity that sources induce at targets, sharing the work among the ranks. Every rank
/// makes the same calls with the same data. Counts may change from call to call, and may be zero.
/// No bit depends on ranks, threads, space or earlier calls. It times its own phases, so it must
/// not be called within one.
template <class Real, class Space>
class Summer {
 public:
  using Sources = Span<const Source<Real>, Space>;
  using Points = Span<const Vec3<Real>, Space>;

  /// `ranks` and `counters` must outlive it. The thesis's kernel is always summed directly.
  Summer(Space space, Summation summation, Kernel kernel, Communicator& ranks, Counters& counters);
  Summer(const Summer&) = delete;
  Summer& operator=(const Summer&) = delete;
  ~Summer();

  /// Leaves every target's velocity, with the free stream, on every rank. `joints` may be empty.
  /// `velocities` has the size of `targets`, and must not overlap them.
  void sum(Sources sources, Span<const Joints, Space> joints, Real core, Points targets,
           const Vec3<Real>& freestream, Span<Vec3<Real>, Space> velocities);

  /// The relative L2 error of the induced velocities in the last sum, estimated from a sample of
  /// its targets that was summed directly. Zero if that sum was direct, or there was none.
  double last_error() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lissom::vortex
