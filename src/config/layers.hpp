#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/node.hpp"

namespace lissom::config {

/// A value for a dotted path.
struct Override {
  std::string path;
  Node value;
};

/// Reads `key=value` arguments. Their paths to files start from the working directory.
std::vector<Override> parse_overrides(const std::vector<std::string>& arguments);

/// A config file, the files that it extends and its overrides, not yet merged: merging needs the
/// keys, and those depend on the kind that the layers name.
class Layers {
 public:
  Layers(const std::filesystem::path& file, std::vector<Override> overrides);
  /// For a config that is written inside another file.
  Layers(Node map, std::vector<Override> overrides);

  /// The last value given to a key of the root; null, at the start of the file, if there is none.
  Node last(std::string_view name) const;
  Node merged(const Key& root_key) const;
  const std::vector<Override>& overrides() const { return overrides_; }

 private:
  /// From the furthest base to the file itself.
  std::vector<Node> files_;
  std::vector<Override> overrides_;
};

}  // namespace lissom::config
