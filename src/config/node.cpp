#include "config/node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::config {

std::string Location::text() const {
  const std::string name = source ? source->name : "default";
  return line > 0 ? fmt::format("{}:{}", name, line) : name;
}

void Location::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", text(), message));
}

Node Node::make(Form form, const Location& where, std::string text) {
  return {.form = form, .name = {}, .text = std::move(text), .items = {}, .where = where};
}

Node Node::real(double value, const Location& where) {
  // The shortest digits that give the value back. YAML 1.1 readers, such as PyYAML, take it for
  // a number only if it has a point.
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".n") == std::string::npos) {
    text.insert(std::min(text.find('e'), text.size()), ".0");
  }
  return make(Form::plain, where, text);
}

Node Node::integer(Index value, const Location& where) {
  return make(Form::plain, where, std::to_string(value));
}

const Node* Node::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const auto item = std::ranges::find(items, key, &Node::name);
  return item == items.end() || item->is_null() ? nullptr : &*item;
}

Node* Node::find(std::string_view key) {
  return std::as_const(*this).find(key) == nullptr ? nullptr : &member(key);
}

Node& Node::member(std::string_view key) {
  const auto item = std::ranges::find(items, key, &Node::name);
  if (item != items.end()) return *item;
  items.push_back(make(Form::null, where));
  items.back().name = key;
  return items.back();
}

void Node::set(std::string_view key, Node value) {
  value.name = key;
  member(key) = std::move(value);
}

void Node::erase(std::string_view key) {
  std::erase_if(items, [&](const Node& item) { return item.name == key; });
}

std::filesystem::path Node::path() const { return where.source->folder / text; }

std::string Node::summary() const {
  switch (form) {
    case Form::null: return "empty";
    case Form::plain: return excerpt(text);
    case Form::list: return fmt::format("a list of {}", items.size());
    case Form::map: return "a map";
    default: return fmt::format("\"{}\"", excerpt(text));
  }
}

std::string join_path(std::string_view parent, std::string_view name) {
  return parent.empty() ? std::string(name) : fmt::format("{}.{}", parent, name);
}

void for_each_file(Node& root, const std::function<void(Node&)>& visit) {
  if (root.form == Node::Form::file) visit(root);
  for (Node& item : root.items) for_each_file(item, visit);
}

}  // namespace lissom::config
