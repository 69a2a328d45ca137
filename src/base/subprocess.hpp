#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lissom {

/// The first executable file of this name on PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// This process's variables, as "NAME=value".
std::vector<std::string> whole_environment();

struct ProgramResult {
  /// As waitpid gives it: 0 for success.
  int status = 0;
  /// Standard output and standard error together, trimmed.
  std::string output;
};

/// Runs the program that the first word is the path of, without a shell, and waits for it. Throws a
/// MachineError if it cannot be started.
ProgramResult run_subprocess(std::vector<std::string> words, std::vector<std::string> variables);

}  // namespace lissom
