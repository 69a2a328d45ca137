#pragma once

#include <string>

#include "config/key.hpp"
#include "config/node.hpp"

namespace lissom::config {

/// How much of a value must be there.
enum class Extent : unsigned char {
  /// Defaults are filled in, and a missing key is an error.
  whole,
  /// Defaults are filled in, but a sweep may still supply what is missing.
  before_sweep,
  /// A change to be merged into something else: nothing is filled in, and nulls stay.
  patch,
};

/// Checks a value against its key and returns it in one spelling, with members in the order of
/// their declaration. Resolving the result again changes nothing.
Node resolve(const Node& node, const Key& key, const std::string& path, Extent extent);

/// Refuses a resolved value that names a file which cannot be read.
void require_files(const Node& node, const std::string& path = {});

/// Throws "file:line: path is <what was found>; expected <expectation>".
[[noreturn]] void refuse(const Node& node, std::string_view path, std::string_view expectation);

}  // namespace lissom::config
