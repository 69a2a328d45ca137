#pragma once

#include <string>
#include <string_view>

#include "config/key.hpp"
#include "config/node.hpp"

namespace lissom::config {

/// Lays `change` over `target`: maps merge, anything else replaces, and one alternative drops the
/// others.
void merge(Node& target, const Node& change, const Key& key, const std::string& path = {});

/// Merges `change` in at a dotted path such as rings.0.radius. Items of lists must exist.
void merge_at(Node& root, const Key& root_key, std::string_view path, const Node& change);

/// The key at a dotted path. `where` is blamed if there is none.
const Key& key_at(const Key& root_key, std::string_view path, const Location& where);

/// The value at a dotted path, if there is one.
const Node* node_at(const Node& root, std::string_view path);

}  // namespace lissom::config
