#include "solvers/vortex/particles/pair_sum.hpp"

#include "solvers/vortex/planar/point_vortex.hpp"
#include "solvers/vortex/tiled_sum.hpp"

namespace lissom::vortex {

template <class Law, class Real>
void evaluate(Host host, const PairSum<Law, Real, Host>& sum) {
  run_tiled_sum<Real>(host, sum);
}

template void evaluate(Host, const PairSum<Advection, float, Host>&);
template void evaluate(Host, const PairSum<Advection, double, Host>&);
template void evaluate(Host, const PairSum<Stretching, float, Host>&);
template void evaluate(Host, const PairSum<Stretching, double, Host>&);
template void evaluate(Host, const PairSum<PointVortex, float, Host>&);
template void evaluate(Host, const PairSum<PointVortex, double, Host>&);

}  // namespace lissom::vortex
