#include "exec/loops.cuh"

#include "solvers/pbf/domain_loops.hpp"

namespace lissom {

using namespace pbf;

template void launch_for_each(Index, const SamplePosition<float, Device>&);
template void launch_for_each(Index, const Emigrate<float, Device>&);
template void launch_for_each(Index, const FindRoutes<float, Device>&);
template void launch_for_each(Index, const MakeGhost<float, Device>&);
template void launch_for_each(Index, const PackQuad<float, Device>&);
template void launch_for_each(Index, const UnpackQuad<float, Device>&);
template void launch_for_each(Index, const KeyFluid<float, Device>&);
template void launch_for_each(Index, const PlaceFluid<float, Device>&);
template void launch_for_each(Index, const Reorder<float, Device>&);

template void launch_for_each(Index, const SamplePosition<double, Device>&);
template void launch_for_each(Index, const Emigrate<double, Device>&);
template void launch_for_each(Index, const FindRoutes<double, Device>&);
template void launch_for_each(Index, const MakeGhost<double, Device>&);
template void launch_for_each(Index, const PackQuad<double, Device>&);
template void launch_for_each(Index, const UnpackQuad<double, Device>&);
template void launch_for_each(Index, const KeyFluid<double, Device>&);
template void launch_for_each(Index, const PlaceFluid<double, Device>&);
template void launch_for_each(Index, const Reorder<double, Device>&);

}  // namespace lissom
