#pragma once

#include "job/kind.hpp"

namespace lissom {

/// Points in a plane that no rank holds all of, beside a wall that never moves.
Kind swarm_kind();

}  // namespace lissom
