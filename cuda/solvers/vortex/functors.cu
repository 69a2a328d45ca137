#include "exec/loops.cuh"

#include "exec/reduce.hpp"
#include "solvers/vortex/creation.hpp"
#include "solvers/vortex/functors.hpp"

namespace lissom {

using namespace vortex;

template void launch_for_each(Index, const FindJoints<Device>&);

template void launch_for_each(Index, const MakeSource<float, Device>&);
template void launch_for_each(Index, const AdvanceVertex<float, Device>&);
template void launch_for_each(Index, const Decay<float, Device>&);
template void launch_for_each(Index, const EmitSegment<float, Device>&);
template void launch_for_each(Index, const EmitTracer<float, Device>&);
template void launch_for_each(Index, const MakeBelt<float, Device>&);
template void launch_for_each(Index, const AppendSegment<float, Device>&);
template void launch_for_each(Index, const ReduceGroups<Impulse<float, Device>, Device>&);
template Index launch_find_first(Index, const IsBroken<float, Device>&, Span<Index, Device>);
template Index launch_find_first(Index, const CirculationExceeds<float, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const StrengthExceeds<float, Device>&, Span<Index, Device>);

template void launch_for_each(Index, const MakeSource<double, Device>&);
template void launch_for_each(Index, const AdvanceVertex<double, Device>&);
template void launch_for_each(Index, const Decay<double, Device>&);
template void launch_for_each(Index, const EmitSegment<double, Device>&);
template void launch_for_each(Index, const EmitTracer<double, Device>&);
template void launch_for_each(Index, const MakeBelt<double, Device>&);
template void launch_for_each(Index, const AppendSegment<double, Device>&);
template void launch_for_each(Index, const ReduceGroups<Impulse<double, Device>, Device>&);
template Index launch_find_first(Index, const IsBroken<double, Device>&, Span<Index, Device>);
template Index launch_find_first(Index, const CirculationExceeds<double, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const StrengthExceeds<double, Device>&,
                                 Span<Index, Device>);

}  // namespace lissom
