#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "runner/session.hpp"

namespace lissom::cli {

/// Every command's arguments; each uses its own.
struct Arguments {
  std::string command;

  std::string config;
  std::vector<std::string> overrides;
  /// -o, if it was given.
  std::string output;
  runner::RunOptions run;
  bool quiet = false;
  std::optional<double> max_walltime_seconds;
  std::optional<Index> only_case;

  /// Of `export`.
  bool pad = false;

  /// Of `submit`.
  std::string site;
  std::optional<int> nodes;
  /// As Slurm writes it, and checked.
  std::optional<std::string> time;
  std::optional<Index> array;
  bool dry_run = false;

  /// Of `keys`.
  std::string kind;
  bool markdown = false;

  /// Of `status` and `export`.
  std::string folder;
  std::string format;

  /// -o, or runs/<config name>.
  std::filesystem::path run_folder() const {
    if (!output.empty()) return output;
    return "runs" / std::filesystem::path(config).stem();
  }
};

/// An exit code instead, after printing the help, the version or what is wrong.
std::variant<Arguments, ExitCode> parse_arguments(int argc, const char* const* argv);

}  // namespace lissom::cli
