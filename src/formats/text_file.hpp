#pragma once

#include <filesystem>
#include <string>

#include "base/index.hpp"

namespace lissom::formats {

/// A user's text file as UTF-8 with "\n" line ends and no byte-order mark, however it was saved.
/// Throws an InputError naming the file if it is missing, unreadable, not text, or too large.
std::string read_text(const std::filesystem::path& path, Index max_bytes);

}  // namespace lissom::formats
