#include "exec/loops.cuh"

#include "solvers/pbf/device_lists.hpp"

namespace lissom {

using namespace pbf;

template void launch_for_each(Index, const SizeWarp<Device>&);

template void launch_for_each(Index, const ListNeighbours<float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Measure<float>, float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Multiplier<float>, float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Correction<float>, float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Smoothing<float>, float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Curl<float>, float, Device>&);
template void launch_for_each(Index, const SumNeighbours<Confinement<float>, float, Device>&);

template void launch_for_each(Index, const ListNeighbours<double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Measure<double>, double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Multiplier<double>, double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Correction<double>, double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Smoothing<double>, double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Curl<double>, double, Device>&);
template void launch_for_each(Index, const SumNeighbours<Confinement<double>, double, Device>&);

}  // namespace lissom
