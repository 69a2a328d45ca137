#include "base/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/process.hpp"
#include "base/text.hpp"

namespace lissom {
namespace fs = std::filesystem;
namespace {

/// A container sees its own group as the root, so groups that are not there are passed over.
void add_groups(const fs::path& mount, fs::path group, const char* file,
                std::vector<MemoryLimit>& limits) {
  while (true) {
    const fs::path path = mount / group.relative_path() / file;
    if (const std::optional<double> bytes = parse_real(trim(system_line(path.string())))) {
      limits.push_back({host_name() + path.string(),
                        fmt::format("the limit of cgroup {} on {}", group.string(), host_name()),
                        *bytes});
    }
    if (!group.has_relative_path()) return;
    group = group.parent_path();
  }
}

}  // namespace

std::vector<MemoryLimit> memory_limits(const fs::path& root) {
  const std::string host = host_name();
  std::vector<MemoryLimit> limits;
  if (const auto pages = static_cast<double>(::sysconf(_SC_PHYS_PAGES)); pages > 0) {
    limits.push_back(
        {host, "the memory of " + host, pages * static_cast<double>(::sysconf(_SC_PAGESIZE))});
  }
  // Lines are "0::/path" for version 2, and "7:memory:/path" for version 1.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() < 3) continue;
    const std::string group = line.substr(parts[0].size() + parts[1].size() + 2);
    if (parts[1].empty()) {
      add_groups(root / "sys/fs/cgroup", group, "memory.max", limits);
    } else if (std::ranges::count(split(parts[1], ','), "memory") > 0) {
      add_groups(root / "sys/fs/cgroup/memory", group, "memory.limit_in_bytes", limits);
    }
  }
  rlimit space{};
  if (::getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
    limits.push_back({fmt::format("{} process {}", host, ::getpid()),
                      "the address space of a process (ulimit -v)",
                      static_cast<double>(space.rlim_cur)});
  }
  return limits;
}

}  // namespace lissom
