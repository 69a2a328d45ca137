#pragma once

#include <string>
#include <vector>

#include "config/node.hpp"

namespace lissom::config {

/// How two resolved configs differ, one key at a time: "time.dt was 0.02 and is now 0.01".
/// The order of members counts, since it numbers the cases of a grid.
std::vector<std::string> differences(const Node& before, const Node& now);

}  // namespace lissom::config
