#include "solvers/vortex/tiled_sum.cuh"

#include "solvers/vortex/direct_sum.hpp"

namespace lissom::vortex {

template <class Real>
void launch_direct_sum(const DirectSum<Real, Device>& sum) {
  if (sum.kernel == Kernel::thesis) {
    launch_tiled_sum<Source<Real>, Vec3<Real>>(DirectSumBy<Thesis, Real, Device>{sum});
  } else {
    launch_tiled_sum<Source<Real>, Vec3<Real>>(DirectSumBy<RosenheadMoore, Real, Device>{sum});
  }
}

template void launch_direct_sum(const DirectSum<float, Device>&);
template void launch_direct_sum(const DirectSum<double, Device>&);

}  // namespace lissom::vortex
