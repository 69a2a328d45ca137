#pragma once

#include "runner/session.hpp"

namespace lissom::cli {

const char* version();
runner::Build this_build();

}  // namespace lissom::cli
