#include "exec/loops.cuh"

#include "exec/reduce.hpp"
#include "solvers/vortex/bodies/functors.hpp"
#include "solvers/vortex/bodies/solid.hpp"

namespace lissom {

template void launch_for_each(Index, const vortex::walls::PlacePoint<float, Device>&);
template void launch_for_each(Index, const vortex::walls::PlacePoint<double, Device>&);
template void launch_for_each(Index, const vortex::walls::Accumulate<float, Device>&);
template void launch_for_each(Index, const vortex::walls::Accumulate<double, Device>&);
template void launch_for_each(Index, const vortex::walls::FindWanted<float, Device>&);
template void launch_for_each(Index, const vortex::walls::FindWanted<double, Device>&);
template void launch_for_each(Index, const vortex::walls::MultiplyTileRow<float, Device>&);
template void launch_for_each(Index, const vortex::walls::MultiplyTileRow<double, Device>&);
template void launch_for_each(Index, const vortex::walls::SumRow<float, Device>&);
template void launch_for_each(Index, const vortex::walls::SumRow<double, Device>&);
template void launch_for_each(Index, const vortex::walls::LoadEdge<float, Device>&);
template void launch_for_each(Index, const vortex::walls::LoadEdge<double, Device>&);
template void launch_for_each(Index, const vortex::walls::PushOut<float, Device>&);
template void launch_for_each(Index, const vortex::walls::PushOut<double, Device>&);
template void launch_for_each(
    Index, const ReduceGroups<vortex::walls::CompareWanted<float, Device>, Device>&);
template void launch_for_each(
    Index, const ReduceGroups<vortex::walls::CompareWanted<double, Device>, Device>&);
template Index launch_find_first(Index, const vortex::walls::IsInside<float, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const vortex::walls::IsInside<double, Device>&,
                                 Span<Index, Device>);

}  // namespace lissom
