#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lissom {

/// A bound on the memory of one or more processes.
struct MemoryLimit {
  /// Equal for the processes whose use adds up against it.
  std::string id;
  /// "the memory of node3".
  std::string name;
  double bytes = 0;

  static void fields(auto& self, auto& visit) { visit(self.id, self.name, self.bytes); }
};

/// Of this process: physical memory, the limits of its control group and of those above it, and
/// RLIMIT_AS. `root` is where /proc and /sys lie.
std::vector<MemoryLimit> memory_limits(const std::filesystem::path& root = "/");

}  // namespace lissom
