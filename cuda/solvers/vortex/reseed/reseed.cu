#include "exec/loops.cuh"

#include "solvers/vortex/reseed/partners.hpp"
#include "solvers/vortex/reseed/rewrite.hpp"

namespace lissom {

using namespace vortex;

template void launch_for_each(Index, const ClearMarks<Device>&);
template void launch_for_each(Index, const MarkVertices<Device>&);
template void launch_for_each(Index, const RenumberEdge<Device>&);

template void launch_for_each(Index, const KeyByCell<float, Device>&);
template void launch_for_each(Index, const GatherCandidate<float, Device>&);
template void launch_for_each(Index, const ChoosePartner<float, Device>&);
template void launch_for_each(Index, const MoveVertex<float, Device>&);
template void launch_for_each(Index, const CountFates<Split<float, Device>, float, Device>&);
template void launch_for_each(Index, const WriteFates<Split<float, Device>, float, Device>&);
template void launch_for_each(Index, const CountFates<Merge<float, Device>, float, Device>&);
template void launch_for_each(Index, const WriteFates<Merge<float, Device>, float, Device>&);
template void launch_for_each(Index, const CountFates<Delete<float, Device>, float, Device>&);
template void launch_for_each(Index, const WriteFates<Delete<float, Device>, float, Device>&);

template void launch_for_each(Index, const KeyByCell<double, Device>&);
template void launch_for_each(Index, const GatherCandidate<double, Device>&);
template void launch_for_each(Index, const ChoosePartner<double, Device>&);
template void launch_for_each(Index, const MoveVertex<double, Device>&);
template void launch_for_each(Index, const CountFates<Split<double, Device>, double, Device>&);
template void launch_for_each(Index, const WriteFates<Split<double, Device>, double, Device>&);
template void launch_for_each(Index, const CountFates<Merge<double, Device>, double, Device>&);
template void launch_for_each(Index, const WriteFates<Merge<double, Device>, double, Device>&);
template void launch_for_each(Index, const CountFates<Delete<double, Device>, double, Device>&);
template void launch_for_each(Index, const WriteFates<Delete<double, Device>, double, Device>&);

}  // namespace lissom
