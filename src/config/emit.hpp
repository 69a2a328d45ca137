#pragma once

#include <string>

#include "config/node.hpp"

namespace lissom::config {

/// A checked map as a YAML file that YAML 1.1 and 1.2 readers take the same way.
std::string emit_document(const Node& map);

/// Any value on one line.
std::string emit_value(const Node& node);

}  // namespace lissom::config
