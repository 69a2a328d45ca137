#pragma once

// A heavy header: include it from source files only.

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "base/file.hpp"

namespace lissom::runner {

using Json = nlohmann::ordered_json;

inline Json read_json(const std::filesystem::path& path) { return Json::parse(read_file(path)); }

inline std::string format_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace lissom::runner
