#pragma once

#include <string>

#include "job/kind.hpp"
#include "runner/folder/layout.hpp"

namespace lissom::runner {

/// How far the run in a folder is, with its stages and extra splits. Writes nothing.
std::string describe_status(Kinds kinds, const Folder& folder);

}  // namespace lissom::runner
