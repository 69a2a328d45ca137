#include "exec/loops.cuh"

#include "exec/reduce.hpp"
#include "solvers/vortex/bodies/functors.hpp"
#include "solvers/vortex/bodies/solid.hpp"

namespace lissom {

namespace walls = vortex::walls;

template void launch_for_each(Index, const walls::PlacePoint<float, Device>&);
template void launch_for_each(Index, const walls::PlacePoint<double, Device>&);
template void launch_for_each(Index, const walls::Accumulate<float, Device>&);
template void launch_for_each(Index, const walls::Accumulate<double, Device>&);
template void launch_for_each(Index, const walls::FindWanted<float, Device>&);
template void launch_for_each(Index, const walls::FindWanted<double, Device>&);
template void launch_for_each(Index, const walls::MultiplyTileRow<float, Device>&);
template void launch_for_each(Index, const walls::MultiplyTileRow<double, Device>&);
template void launch_for_each(Index, const walls::SumRow<float, Device>&);
template void launch_for_each(Index, const walls::SumRow<double, Device>&);
template void launch_for_each(Index, const walls::LoadEdge<float, Device>&);
template void launch_for_each(Index, const walls::LoadEdge<double, Device>&);
template void launch_for_each(Index, const walls::PushOut<float, Device>&);
template void launch_for_each(Index, const walls::PushOut<double, Device>&);
template void launch_for_each(Index,
                              const ReduceGroups<walls::CompareWanted<float, Device>, Device>&);
template void launch_for_each(Index,
                              const ReduceGroups<walls::CompareWanted<double, Device>, Device>&);
template Index launch_find_first(Index, const walls::IsInside<float, Device>&, Span<Index, Device>);
template Index launch_find_first(Index, const walls::IsInside<double, Device>&,
                                 Span<Index, Device>);

}  // namespace lissom
