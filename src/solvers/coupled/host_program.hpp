#pragma once

#include "autodiff/host_team.hpp"
#include "exec/loops.hpp"
#include "math/pack_select.hpp"
#include "solvers/coupled/program.hpp"

namespace lissom::coupled {

/// Threads share out the packs, or the loops of a lone one.
template <bool Backwards, class T>
void do_work(Host host, const Layout& layout, Span<const Work<T>, Host> works) {
  const autodiff::HostTeam team{works.size() == 1 ? host.threads : 1};
  for_each_task(host, works.size(),
                [&](Index k) { run_program<Backwards>(layout, works[k], team); });
}

}  // namespace lissom::coupled
