#pragma once

#include <string>
#include <vector>

#include "config/node.hpp"

namespace lissom::config {

/// A key whose values differ, each shortened for a message, or "not set". Both are empty for a map
/// whose members differ in order alone.
struct Change {
  std::string path;
  std::string before;
  std::string now;
};

std::vector<Change> changes(const Node& before, const Node& now);

/// How two resolved configs differ, one key at a time: "time.dt was 0.02 and is now 0.01".
/// The order of members counts, since it numbers the cases of a grid.
std::vector<std::string> differences(const Node& before, const Node& now);

}  // namespace lissom::config
