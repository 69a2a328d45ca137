#pragma once

#include "base/index.hpp"
#include "exec/backend.hpp"
#include "exec/counters.hpp"

namespace lissom {

/// One name for a phase, in the counters and in the GPU profilers.
struct PhaseName {
  const char* name;
  const char* unit;
};

/// Calls `body` as one call of a phase. The clock stops when the space has finished the work that
/// the body started, and an error of the card surfaces here at the latest.
template <class Space, class Body>
void run_phase(Space space, Counters& counters, PhaseName phase, Index work, const Body& body) {
  const Phase timer(counters, phase.name, phase.unit, static_cast<double>(work));
  backend::open_range(space, phase.name);
  try {
    body();
    backend::wait(space);
  } catch (...) {
    backend::close_range(space);
    throw;
  }
  backend::close_range(space);
}

}  // namespace lissom
