#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "config/node.hpp"
#include "runner/folder/layout.hpp"
#include "runner/folder/manifest.hpp"

namespace lissom::runner {

/// The files that a config names, by content.
class Inputs {
 public:
  /// Larger files and datasets stay where they are, and the frozen config has their absolute paths.
  static constexpr std::uintmax_t max_copied_bytes = 100'000'000;

  explicit Inputs(config::Node config);

  /// These two cover both halves of a TetGen mesh. The second is for a file of a frozen config.
  std::string hash_of(const config::Node& file) const;
  static std::string stored_hash_of(const config::Node& file, const Manifest& manifest);

  /// Sets the config and the inputs of `manifest`, keeping the names of copies that it already has.
  void freeze(const Folder& folder, Manifest& manifest) const;
  /// Whether the folder holds every copy that the manifest lists, unchanged.
  static bool are_copied(const Folder& folder, const Manifest& manifest);
  void copy(const Folder& folder, const Manifest& manifest) const;
  /// Removes the copies that a manifest lists and generated files, unless they are inputs now.
  void remove_copies(const Folder& folder, const Manifest& manifest) const;

 private:
  config::Node config_;
  std::map<std::filesystem::path, std::string> hashes_;
};

/// A config whose paths hold from any folder.
config::Node with_absolute_paths(config::Node config);

}  // namespace lissom::runner
