#pragma once

#include <filesystem>
#include <string>

#include "config/node.hpp"

namespace lissom::config {

/// The one document of a YAML file, with aliases copied out and merge keys applied.
Node parse_file(const std::filesystem::path& path);

/// The same from text.
Node parse_document(const std::string& text, const Source& source);

/// A value written on one line, as in an override or a cell of a table. It all lies at `where`.
Node parse_value(const std::string& text, const Location& where);

}  // namespace lissom::config
