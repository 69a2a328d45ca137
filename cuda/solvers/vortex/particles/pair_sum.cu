#include "solvers/vortex/tiled_sum.cuh"

#include "solvers/vortex/particles/pair_sum.hpp"
#include "solvers/vortex/planar/point_vortex.hpp"

namespace lissom::vortex {

template <class Law, class Real>
void launch_pair_sum(const PairSum<Law, Real, Device>& sum) {
  launch_tiled_sum<Particle<Real>, Particle<Real>>(sum);
}

template void launch_pair_sum(const PairSum<Advection, float, Device>&);
template void launch_pair_sum(const PairSum<Advection, double, Device>&);
template void launch_pair_sum(const PairSum<Stretching, float, Device>&);
template void launch_pair_sum(const PairSum<Stretching, double, Device>&);
template void launch_pair_sum(const PairSum<PointVortex, float, Device>&);
template void launch_pair_sum(const PairSum<PointVortex, double, Device>&);

}  // namespace lissom::vortex
