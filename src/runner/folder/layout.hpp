#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lissom::runner {

/// The names of Lissom's files in the folder of a run.
struct Folder {
  using Path = std::filesystem::path;
  static constexpr const char* shards_name = "shards";
  static constexpr const char* inputs_name = "inputs";
  static constexpr const char* extras_name = "extra";

  Path root;

  /// Whether a folder of this name inside a run's would be taken for one of the run's own.
  static bool is_reserved(const std::string& name) {
    return name == shards_name || name == inputs_name || name == extras_name ||
           name == Folder{}.unfinished();
  }

  Path manifest() const { return root / "manifest.json"; }
  Path config() const { return root / "config.yaml"; }
  Path log() const { return root / "run.log"; }
  Path results() const { return root / "results.csv"; }
  Path counters() const { return root / "counters.json"; }
  Path trajectory() const { return root / "trajectory.vtkhdf"; }
  Path dataset() const { return root / "dataset.h5"; }
  Path shards() const { return root / shards_name; }
  Path inputs() const { return root / inputs_name; }
  Path table_csv() const { return root / "table.csv"; }
  Path table_markdown() const { return root / "table.md"; }
  Folder extra(const std::string& name) const { return {root / extras_name / name}; }

  /// Work in progress. It exists from the first step until the results are published.
  Path unfinished() const { return root / "unfinished"; }
  Path spools() const { return unfinished() / "spools"; }
  Path checkpoints() const { return unfinished() / "checkpoints"; }
  Path progress() const { return unfinished() / "progress"; }
  Path locks() const { return root / ".locks"; }

  /// What a run makes from its config, shards and log aside.
  std::vector<Path> products() const {
    return {dataset(),   trajectory(),     results(),   counters(),
            table_csv(), table_markdown(), unfinished()};
  }
};

}  // namespace lissom::runner
