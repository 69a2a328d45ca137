#pragma once

#include "selftest/suite.hpp"

namespace lissom::selftest {

/// Vortex particles and 2D point vortices.
void check_vortex_models(Suite& suite);

}  // namespace lissom::selftest
