#include "solvers/coupled/blocks.cuh"

namespace lissom::coupled {
template void launch_work<false>(const Layout&, Span<const Work<float>, Device>, int);
template void launch_work<false>(const Layout&, Span<const Work<double>, Device>, int);
}  // namespace lissom::coupled
