#include "exec/loops.cuh"

#include "exec/reduce.hpp"
#include "solvers/fem/newton_loops.hpp"

namespace lissom {

using namespace fem;

template void launch_for_each(Index, const LinkForces<double, Device, true>&);
template void launch_for_each(Index, const TryMove<Device>&);
template void launch_for_each(Index, const Rebase<Device>&);
template void launch_for_each(Index, const MoveHeld<Device>&);
template void launch_for_each(Index, const TurnDirection<Device>&);
template void launch_for_each(Index, const ReduceGroups<Unbalance<Device>, Device>&);
template void launch_for_each(Index, const ReduceGroups<FeelHeld<Device>, Device>&);
template void launch_for_each(Index, const ReduceGroups<Respond<Device>, Device>&);
template void launch_for_each(Index, const ReduceGroups<Descend<Device>, Device>&);

}  // namespace lissom
