#pragma once

#include <cstdint>

namespace lissom {

/// Counts and positions. Signed, so that differences behave.
using Index = std::int64_t;

}  // namespace lissom
