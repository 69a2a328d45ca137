#include "base/process.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"

namespace lissom {

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<std::string> environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): none is ever set.
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::string system_line(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::string process_table_id() {
  std::error_code error;
  const std::string space = std::filesystem::read_symlink("/proc/self/ns/pid", error);
  const std::string boot = system_line("/proc/sys/kernel/random/boot_id");
  return error || boot.empty() ? "" : boot + space;
}

std::string process_start(Index process) {
  // The name in brackets may hold anything; after it come the state and, 19 later, the start.
  const std::string line = system_line("/proc/" + std::to_string(process) + "/stat");
  const std::vector<std::string> fields = split(trim(line.substr(line.rfind(')') + 1)), ' ');
  constexpr std::size_t start = 19;
  return fields.size() <= start || fields.front() == "Z" ? "" : fields[start];
}

Index peak_memory_bytes() {
  // Not getrusage, whose peak includes that of the program that started us.
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    Index kibibytes = 0;
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  return 0;
}

}  // namespace lissom
