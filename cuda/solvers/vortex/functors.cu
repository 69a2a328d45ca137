#include "exec/loops.cuh"

#include "solvers/vortex/functors.hpp"

namespace lissom {

template void launch_for_each(Index, const vortex::MakeSource<float, Device>&);
template void launch_for_each(Index, const vortex::MakeSource<double, Device>&);
template void launch_for_each(Index, const vortex::AdvanceVertex<float, Device>&);
template void launch_for_each(Index, const vortex::AdvanceVertex<double, Device>&);
template Index launch_find_first(Index, const vortex::IsBroken<float, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const vortex::IsBroken<double, Device>&,
                                 Span<Index, Device>);

}  // namespace lissom
