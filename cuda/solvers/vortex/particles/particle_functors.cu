#include "exec/loops.cuh"

#include "solvers/vortex/particles/functors.hpp"

namespace lissom {

template void launch_for_each(Index, const vortex::AdvanceParticle<float, Device>&);
template void launch_for_each(Index, const vortex::AdvanceParticle<double, Device>&);
template void launch_for_each(Index, const vortex::DecayParticle<float, Device>&);
template void launch_for_each(Index, const vortex::DecayParticle<double, Device>&);
template void launch_for_each(Index, const vortex::EmitParticle<float, Device>&);
template void launch_for_each(Index, const vortex::EmitParticle<double, Device>&);
template void launch_for_each(Index, const vortex::EmitMarker<float, Device>&);
template void launch_for_each(Index, const vortex::EmitMarker<double, Device>&);
template void launch_for_each(Index, const vortex::MarkSurvivor<float, Device>&);
template void launch_for_each(Index, const vortex::MarkSurvivor<double, Device>&);
template void launch_for_each(Index, const vortex::MoveSurvivor<float, Device>&);
template void launch_for_each(Index, const vortex::MoveSurvivor<double, Device>&);
template Index launch_find_first(Index, const vortex::IsBrokenParticle<float, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const vortex::IsBrokenParticle<double, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const vortex::ParticleExceeds<float, Device>&,
                                 Span<Index, Device>);
template Index launch_find_first(Index, const vortex::ParticleExceeds<double, Device>&,
                                 Span<Index, Device>);

}  // namespace lissom
