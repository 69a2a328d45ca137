#pragma once

#include "job/kind.hpp"

namespace lissom::cli {

/// The whole program, for a table of kinds. Returns its exit code.
int run_program(int argc, const char* const* argv, Kinds kinds);

}  // namespace lissom::cli
