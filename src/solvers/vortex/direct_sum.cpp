#include "solvers/vortex/direct_sum.hpp"

#include "solvers/vortex/tiled_sum.hpp"

namespace lissom::vortex {

template <class Real>
void evaluate(Host host, const DirectSum<Real, Host>& sum) {
  if (sum.kernel == Kernel::thesis) {
    run_tiled_sum<Real>(host, DirectSumBy<Thesis, Real, Host>{sum});
  } else {
    run_tiled_sum<Real>(host, DirectSumBy<RosenheadMoore, Real, Host>{sum});
  }
}

template void evaluate(Host, const DirectSum<float, Host>&);
template void evaluate(Host, const DirectSum<double, Host>&);

}  // namespace lissom::vortex
