#include "exec/loops.cuh"

#include "solvers/pbf/device_walk.hpp"

namespace lissom {

using namespace pbf;

template void launch_for_each(Index, const ClearQuad<float, Device>&);
template void launch_for_each(Index, const ClearQuad<double, Device>&);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define LISSOM_INSTANTIATE(Law, Real) \
  template void launch_for_each(Index, const WalkNeighbours<Law<Real, Device>, Real, Device>&);
// NOLINTEND(bugprone-macro-parentheses)
LISSOM_PBF_LEARNED_LAWS(LISSOM_INSTANTIATE)

}  // namespace lissom
