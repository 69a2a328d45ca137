#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "runner/folder/layout.hpp"

namespace lissom::runner {

std::vector<std::string> export_formats();

/// Writes the cases of a finished run, or one of them, in another format, a frame at a time.
/// Returns what it wrote, in words. `pad` lets gns hold trajectories of unequal particle count.
std::string export_run(const Folder& folder, const std::string& format,
                       const std::filesystem::path& out, std::optional<Index> only_case, bool pad);

}  // namespace lissom::runner
