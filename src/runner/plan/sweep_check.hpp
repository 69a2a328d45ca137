#pragma once

#include "config/key.hpp"
#include "config/node.hpp"

namespace lissom::runner {

/// Checks the axes of `sweep`, and the splits of `dataset`, in a resolved config. Swept values are
/// checked against the keys that they set and put in one spelling; a table of cases is read in.
void check_sweep(config::Node& root, const config::Key& root_key);

}  // namespace lissom::runner
