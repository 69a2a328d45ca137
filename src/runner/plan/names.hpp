#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "config/node.hpp"

namespace lissom::runner {

/// Splits and stages become folders and HDF5 groups, so their names stay simple.
inline void require_plain_name(std::string_view name, const config::Location& where,
                               const std::string& what) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-";
  constexpr std::size_t longest = 100;
  if (name.empty() || name.size() > longest ||
      lower_case(name).find_first_not_of(allowed) != std::string::npos) {
    where.fail(what + " is named \"" + excerpt(name) + "\"; expected letters, digits, _ and -");
  }
}

}  // namespace lissom::runner
