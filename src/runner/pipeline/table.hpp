#pragma once

#include <string>
#include <vector>

#include "config/value.hpp"
#include "runner/folder/layout.hpp"

namespace lissom::runner {

/// Checks what the keys of a resolved `table` cannot: its stages and its published values.
void check_table(config::Node& table, const std::vector<std::string>& stages);

/// Gathers the metrics of the finished stages in `folder` into table.csv and table.md, and returns
/// the text of the latter. Files that are already right stay untouched.
std::string write_table(const Folder& folder, const config::Value& table);

}  // namespace lissom::runner
