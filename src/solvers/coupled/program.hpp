#pragma once

// All that a launch does. Only the files that compile it include this.

#include <generated_reverse.hpp>

#include "solvers/coupled/step.hpp"
#include "solvers/coupled/work.hpp"

namespace lissom::coupled {

template <bool Backwards, class T, class Team>
[[gnu::always_inline]] HOST_DEVICE inline void run_program(const Layout& at, const Work<T>& work,
                             const Team& team) {
  const autodiff::Memory<T>& memory = work.memory;
  autodiff::Pass<T, Team, Backwards> pass(memory, team);
  if (work.prepares) prepare(pass, at);

  const int size = at.controls.count * at.controls.stride;
  T* const controls = memory.numbers + at.controls.first;
  for (Index k = 0; k < work.end - work.first && !pass.is_out_of_room(); ++k) {
    const Index number = Backwards ? work.end - 1 - k : work.first + k;
    const Index offset = number / work.stride * size;
    const auto taken = static_cast<int>(number % work.stride);
    if (k == 0 || taken == (Backwards ? work.stride - 1 : 0)) {
      team.each(size, [&](int i) { controls[i] = work.controls[offset + i]; });
    }
    step(pass, at, work.stride - taken);
    if (Backwards && taken == 0) {
      team.each(size, [&](int i) {
        work.control_adjoints[offset + i] = pass.adjoint(controls[i]);
        pass.adjoint(controls[i]) = T(0);
      });
    }
  }
  pass.finish();
}

}  // namespace lissom::coupled
