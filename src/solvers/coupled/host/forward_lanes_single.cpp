#include "solvers/coupled/host_program.hpp"

namespace lissom::coupled {
template void do_work<false>(Host, const Layout&, Span<const Work<Pack<float>>, Host>);
}
