#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.hpp"

namespace lissom::config {

/// A file or an override that YAML came from.
struct Source {
  /// As messages name it.
  std::string name;
  /// The absolute folder that its relative paths start from.
  std::filesystem::path folder;
};

struct Location {
  std::shared_ptr<const Source> source;
  /// Counted from 1; 0 where the source has no lines.
  Index line = 0;

  /// "beam.yaml:14".
  std::string text() const;
  /// Throws an InputError that starts with this location.
  [[noreturn]] void fail(std::string_view message) const;
};

/// A YAML value. Copies are deep, so changing an aliased value changes it in one place only.
struct Node {
  /// Checking a scalar turns it into a number (`plain`, in one spelling), a `string` or a `file`.
  enum class Form : unsigned char { null, plain, string, file, list, map };

  Form form = Form::null;
  /// Its key, in a map.
  std::string name;
  std::string text;
  std::vector<Node> items;
  Location where;

  static Node real(double value, const Location& where);
  static Node integer(Index value, const Location& where);
  static Node make(Form form, const Location& where, std::string text = {});

  bool is_null() const { return form == Form::null; }
  bool is_list() const { return form == Form::list; }
  bool is_map() const { return form == Form::map; }
  bool is_scalar() const { return !is_null() && !is_list() && !is_map(); }

  /// The member of a map, unless it is absent or null.
  const Node* find(std::string_view key) const;
  Node* find(std::string_view key);
  /// The member of a map, added as null if it is absent.
  Node& member(std::string_view key);
  void set(std::string_view key, Node value);
  void erase(std::string_view key);

  /// The file that this scalar names, as an absolute path.
  std::filesystem::path path() const;
  /// For messages: `0.5`, `"abc"`, `a list of 2`.
  std::string summary() const;
};

/// "time" and "dt" give "time.dt"; the root's path is empty.
std::string join_path(std::string_view parent, std::string_view name);

/// Visits each checked scalar that names a file.
void for_each_file(Node& root, const std::function<void(Node&)>& visit);

}  // namespace lissom::config
