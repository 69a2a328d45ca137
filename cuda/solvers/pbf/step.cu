#include "exec/loops.cuh"

#include "exec/reduce.hpp"
#include "solvers/pbf/step_loops.hpp"

namespace lissom {

using namespace pbf;

template Index launch_find_first(Index, const IsNowhere<Device>&, Span<Index, Device>);

template void launch_for_each(Index, const KeyWall<float, Device>&);
template void launch_for_each(Index, const PlaceWall<float, Device>&);
template void launch_for_each(Index, const Predict<float, Device>&);
template void launch_for_each(Index, const Collide<float, Device>&);
template void launch_for_each(Index, const Displace<float, Device>&);
template void launch_for_each(Index, const DeriveVelocity<float, Device>&);
template void launch_for_each(Index, const Commit<float, Device>&);
template void launch_for_each(Index, const Accelerate<float, Device>&);
template void launch_for_each(Index, const TakeCrowding<float, Device>&);
template void launch_for_each(Index, const ReduceGroups<Compression<float, Device>, Device>&);
template void launch_for_each(Index, const ReduceGroups<Lost<float, Device>, Device>&);

template void launch_for_each(Index, const KeyWall<double, Device>&);
template void launch_for_each(Index, const PlaceWall<double, Device>&);
template void launch_for_each(Index, const Predict<double, Device>&);
template void launch_for_each(Index, const Collide<double, Device>&);
template void launch_for_each(Index, const Displace<double, Device>&);
template void launch_for_each(Index, const DeriveVelocity<double, Device>&);
template void launch_for_each(Index, const Commit<double, Device>&);
template void launch_for_each(Index, const Accelerate<double, Device>&);
template void launch_for_each(Index, const TakeCrowding<double, Device>&);
template void launch_for_each(Index, const ReduceGroups<Compression<double, Device>, Device>&);
template void launch_for_each(Index, const ReduceGroups<Lost<double, Device>, Device>&);

}  // namespace lissom
