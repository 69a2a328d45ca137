#include "scene/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::scene {
namespace {

using config::Key;
using config::Value;

bool is_allowed(const Value& value, const Limit& limit) {
  if (value.node().is_list()) {
    // A profile passes if all of its values do.
    const std::vector<Value> items = value.items();
    return !limit.allowed.empty() && std::ranges::all_of(items, [&](const Value& item) {
      return is_allowed(item.node().is_list() ? item.items().back() : item, limit);
    });
  }
  const auto number = parse_real(value.text());
  return value.node().is_scalar() && std::ranges::any_of(limit.allowed, [&](const auto& word) {
           return value.is(word) || (number && number == parse_real(word));
         });
}

void require(const Value& value, std::span<const std::string> names, const Limit& limit,
             std::string_view kind) {
  if (names.empty()) {
    if (is_allowed(value, limit)) return;
    value.fail(fmt::format(
        "kind {} cannot honour {}, since {}; {}", kind, value.path(), limit.why,
        limit.allowed.empty() ? "leave it out" : "expected " + join(limit.allowed, " or ")));
  }
  if (names.front() == "N") {
    for (const Value& item : value.items()) require(item, names.subspan(1), limit, kind);
  } else if (value.has(names.front())) {
    require(value[names.front()], names.subspan(1), limit, kind);
  }
}

}  // namespace

Key& key_at(config::Keys& keys, std::string_view path) {
  config::Keys* siblings = &keys;
  Key* key = nullptr;
  for (const std::string& name : split(path, '.')) {
    const auto found =
        name == "N" ? siblings->begin() : std::ranges::find(*siblings, name, &Key::name);
    expect(found != siblings->end(), "a path names a declared key");
    key = &*found;
    siblings = &key->children;
  }
  return *key;
}

config::Keys with_limits(config::Keys keys, std::span<const Limit> limits) {
  for (const Limit& limit : limits) {
    const std::size_t dot = limit.path.rfind('.');
    const bool is_top = dot == std::string::npos;
    config::Keys& siblings = is_top ? keys : key_at(keys, limit.path.substr(0, dot)).children;
    const std::string name = limit.path.substr(is_top ? 0 : dot + 1);
    auto key = std::ranges::find(siblings, name, &Key::name);
    if (key == siblings.end()) key = siblings.insert(key, config::any(name, ""));
    if (limit.allowed.empty()) {
      *key = config::any(name, fmt::format("Refused, since {}.", limit.why)).optional();
      continue;
    }
    // The words of a map stand without its members.
    if (key->type == Key::Type::map && limit.allowed.size() == 1) *key = config::any(name, "");
    *key = key->or_default(limit.allowed.front());
    key->about = fmt::format("Only {}, since {}.", join(limit.allowed, " or "), limit.why);
  }
  return keys;
}

void require_within(const Value& config, std::span<const Limit> limits) {
  for (const Limit& limit : limits) {
    require(config, split(limit.path, '.'), limit, config["kind"].text());
  }
}

}  // namespace lissom::scene
