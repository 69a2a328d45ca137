#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/node.hpp"

namespace lissom::config {

/// Typed access to a resolved config, which must outlive it. Types and ranges are already checked,
/// so asking for the wrong type is our bug; rules that span several keys use refuse().
class Value {
 public:
  explicit Value(const Node& node, std::string path = {}) : node_(&node), path_(std::move(path)) {}

  bool has(std::string_view name) const { return node_->find(name) != nullptr; }
  Value operator[](std::string_view name) const;
  /// The items of a list, or the members of a map.
  std::vector<Value> items() const;

  double real() const;
  Index integer() const;
  bool flag() const { return is("true"); }
  std::array<double, 3> vector3() const;
  const std::string& text() const { return node_->text; }
  bool is(std::string_view word) const { return text() == word; }
  std::filesystem::path file() const { return node_->path(); }

  const Node& node() const { return *node_; }
  const std::string& path() const { return path_; }

  /// Throws "file:line: path is <this value>; expected <expectation>".
  [[noreturn]] void refuse(std::string_view expectation) const;
  /// Throws "file:line: <message>".
  [[noreturn]] void fail(std::string_view message) const { node_->where.fail(message); }

 private:
  const Node* node_;
  std::string path_;
};

}  // namespace lissom::config
