#include "exec/loops.cuh"

#include "solvers/coupled/work.hpp"

namespace lissom {
template void launch_for_each(Index, const coupled::Exchange<float, Device>&);
template void launch_for_each(Index, const coupled::Exchange<double, Device>&);
}  // namespace lissom
