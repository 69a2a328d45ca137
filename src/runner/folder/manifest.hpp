#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "config/node.hpp"
#include "runner/folder/layout.hpp"

namespace lissom::runner {

/// Marks a folder as Lissom's and says which experiment it holds.
struct Manifest {
  /// The text of config.yaml, which the user may since have edited.
  std::string config;
  /// The hash of each file that it names, by the path written there. A relative path is our copy.
  std::map<std::string, std::string> inputs;
  /// What last computed here; empty before the first run.
  std::string build;
  std::string device_model;
  /// The experiment began with one sample, whose cases keep their splits when more are added.
  bool first_sample_by_case = false;
  /// Among the published cases.
  std::vector<Index> failed;
  /// Folders of extra splits and stages, relative to this one.
  std::vector<std::string> children;

  bool operator==(const Manifest&) const = default;
};

/// Nothing if the folder has none. Refuses one that is not ours or is of a newer format.
std::optional<Manifest> find_manifest(const Folder& folder);

/// Refuses a folder without one.
Manifest read_manifest(const Folder& folder);

void write_manifest(const Folder& folder, const Manifest& manifest);

/// The text of a manifest's config as a tree, whose paths start from the folder.
config::Node parse_frozen(const Folder& folder, const std::string& config);

}  // namespace lissom::runner
