#include "exec/loops.cuh"

#include "selftest/limits.hpp"

namespace lissom {

template void launch_for_each(Index, const selftest::MultiplyAdd<float, Device>&);
template void launch_for_each(Index, const selftest::MultiplyAdd<double, Device>&);
template void launch_for_each(Index, const selftest::Copy<Device>&);

}  // namespace lissom
