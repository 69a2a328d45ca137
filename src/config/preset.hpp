#pragma once

// Maps that a name or a file can stand for:
//
//   task: slingshot
//   task: mine.yaml
//   task: {extends: slingshot, steps: 50}
//
// Each replaces whatever was inherited. The resolved config holds the whole map.

#include <optional>
#include <span>
#include <string_view>

#include "config/key.hpp"

namespace lissom::config {

struct Preset {
  std::string_view name;
  /// As in a user's file: the map itself, or a config that has it as a member.
  std::string_view yaml;
};

/// Gives a map the member `extends`, which lists the presets.
Key with_presets(Key map, std::span<const Preset> presets);

/// Whether the key takes presets, and the value is a name, a file or a map that extends one.
bool uses_preset(const Node& node, const Key& key);

/// The map that such a value stands for, not yet checked.
Node expand_preset(const Node& node, const Key& key, const std::string& path);

/// A run keeps the file that a sweep names, but not those which that file names. So for such a
/// value this gives its map, checked as a patch and extending an empty one; for any other, nothing.
std::optional<Node> spelled_out(const Node& node, const Key& key, const std::string& path);

}  // namespace lissom::config
