#pragma once

#include <string>

#include "config/key.hpp"

namespace lissom::config {

/// Every key with its unit, range, default and description, for a terminal.
std::string describe_keys(const Keys& keys);

/// The same as a Markdown table.
std::string tabulate_keys(const Keys& keys);

}  // namespace lissom::config
