#include "config/reference.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/emit.hpp"

namespace lissom::config {
namespace {

using Type = Key::Type;

struct Row {
  std::string path;
  const Key* key;
  std::string allowed;
  std::string fallback;
};

std::string describe_fallback(const Key& key, const Keys& siblings) {
  std::string text = key.is_optional ? "optional" : "required";
  if (key.type == Type::map && !key.is_optional && !key.is_alternative) text = "";
  if (!key.fallback.is_null()) text = "default " + emit_value(key.fallback);
  if (!key.is_alternative) return text;
  std::vector<std::string> others;
  for (const Key& other : siblings) {
    if (other.is_alternative && other.name != key.name) others.push_back(other.name);
  }
  const std::string instead = "instead of " + join(others, " or ");
  return key.fallback.is_null() ? instead : text + ", " + instead;
}

void add_rows(const Keys& keys, const std::string& parent, std::vector<Row>& rows) {
  for (const Key& key : keys) {
    std::string path = join_path(parent, key.name);
    const bool repeats = key.type == Type::list || key.type == Type::named;
    const Key& item = repeats ? key.children.front() : key;
    std::string allowed = key.expectation();
    if (item.type == Type::map) allowed = key.type == Type::list ? "a list of maps" : "a map";
    if (key.type == Type::map && !key.words.empty()) allowed += ", or " + join(key.words, ", or ");
    rows.push_back({path, &key, allowed, describe_fallback(key, keys)});
    if (repeats) path += key.type == Type::list ? ".N" : ".NAME";
    if (item.type == Type::map) add_rows(item.children, path, rows);
  }
}

std::vector<Row> rows_of(const Keys& keys) {
  std::vector<Row> rows;
  add_rows(keys, "", rows);
  return rows;
}

/// `text` as indented lines that fit a terminal.
std::string wrapped(std::string_view text) {
  constexpr std::size_t width = 96;
  std::string result;
  std::string line;
  for (const std::string& word : split(text, ' ')) {
    if (!line.empty() && line.size() + word.size() > width) {
      result += "   " + line + '\n';
      line.clear();
    }
    line += ' ' + word;
  }
  return result + "   " + line + '\n';
}

}  // namespace

std::string describe_keys(const Keys& keys) {
  std::string text;
  for (const Row& row : rows_of(keys)) {
    const std::string unit = row.key->unit.empty() ? "" : fmt::format(" [{}]", row.key->unit);
    text += fmt::format("{}{}: {}{}{}\n{}", row.path, unit, row.allowed,
                        row.fallback.empty() ? "" : "; ", row.fallback, wrapped(row.key->about));
  }
  return text;
}

std::string tabulate_keys(const Keys& keys) {
  std::string text = "| Key | Unit | Allowed | When absent | Meaning |\n|---|---|---|---|---|\n";
  for (const Row& row : rows_of(keys)) {
    text += fmt::format("| `{}` | {} | {} | {} | {} |\n", row.path, row.key->unit, row.allowed,
                        row.fallback, row.key->about);
  }
  return text;
}

}  // namespace lissom::config
