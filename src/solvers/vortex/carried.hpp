#pragma once

#include <algorithm>
#include <vector>

#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "solvers/vortex/functors.hpp"

namespace lissom::vortex {

template <class Real>
std::vector<Vec3<Real>> rounded(const std::vector<Vec3<double>>& points) {
  std::vector<Vec3<Real>> result(points.size());
  std::ranges::transform(points, result.begin(), vec_cast<Real, double>);
  return result;
}

/// Takes points that someone else holds through the stages of RK4.
template <class Real, class Space>
class Carried {
 public:
  using Points = Buffer<Vec3<Real>, Space>;

  explicit Carried(Points& points) : points_(&points) {}

  /// Where they are at the start of a stage; after the last one, at the end of the step.
  Span<Vec3<Real>, Space> at(int stage) {
    return stage % rk4_stages == 0 ? points_->span() : staged_.span();
  }

  /// To be filled for at(stage), before advance().
  Span<Vec3<Real>, Space> velocities() { return velocities_.renew(points_->size()); }

  void advance(Space space, int stage, Real dt) {
    staged_.resize(points_->size());
    slopes_.resize(points_->size());
    for_each(space, points_->size(),
             AdvanceVertex<Real, Space>{.start_of_step = points_->span(),
                                        .velocities = velocities_.span(),
                                        .slopes = slopes_.span(),
                                        .next = at(stage + 1),
                                        .dt = dt,
                                        .stage = stage});
  }

 private:
  Points* points_;
  Points staged_;
  Points slopes_;
  Points velocities_;
};

}  // namespace lissom::vortex
