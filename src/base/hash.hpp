#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace lissom {

/// XXH3, 64 bits. Stored files and random draws depend on its values, so it must never change.
std::uint64_t hash(std::string_view bytes);

/// XXH3, 128 bits, of a file's content, in hexadecimal.
std::string hash_file(const std::filesystem::path& path);

}  // namespace lissom
