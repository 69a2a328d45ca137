#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/key.hpp"

namespace lissom::runner {

constexpr const char* site_topic = "site";
constexpr const char* site_about = "Not a kind: the file that describes a cluster to `submit`.";
config::Keys site_keys();

/// A site file, checked so that a job script can carry every value.
struct Site {
  std::optional<std::string> partition;
  std::optional<std::string> account;
  Index nodes = 0;
  Index ranks_per_node = 0;
  std::optional<Index> threads_per_rank;
  Index gpus_per_node = 0;
  /// As Slurm writes it.
  std::optional<std::string> time;
  Index warning_seconds = 0;
  std::vector<std::string> modules;
  std::vector<std::string> setup;
  /// Never empty.
  std::vector<std::string> launcher;
  Index max_requeues = 0;
  /// Each is --name or --name=value.
  std::vector<std::string> sbatch;
};

Site read_site(const std::filesystem::path& file);

}  // namespace lissom::runner
