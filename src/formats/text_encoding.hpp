#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lissom::formats {

/// Judged from the first few thousand bytes of a file.
bool is_utf16(std::string_view start);

/// The bytes of a file as UTF-8 with no byte-order mark. UTF-16 is known by its mark or by its
/// zero bytes; any other byte that is not UTF-8 is read as Windows-1252, which extends Latin-1.
/// `path` serves the InputError for damaged UTF-16.
std::string to_utf8(std::string bytes, const std::filesystem::path& path);

}  // namespace lissom::formats
