#include "config/value.hpp"

#include <stdexcept>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/resolve.hpp"

namespace lissom::config {

Value Value::operator[](std::string_view name) const {
  const Node* const member = node_->find(name);
  if (member == nullptr) throw std::logic_error(join_path(path_, name) + " was read but not set");
  return Value(*member, join_path(path_, name));
}

std::vector<Value> Value::items() const {
  std::vector<Value> values;
  values.reserve(node_->items.size());
  for (const Node& item : node_->items) {
    const std::string name = node_->is_map() ? item.name : std::to_string(values.size());
    values.emplace_back(item, join_path(path_, name));
  }
  return values;
}

double Value::real() const {
  if (const auto value = parse_real(text())) return *value;
  throw std::logic_error(path_ + " was read as a number");
}

Index Value::integer() const { return std::stoll(text()); }

std::array<double, 3> Value::vector3() const {
  const std::vector<Node>& parts = node_->items;
  expect(parts.size() == 3, "a vector3 has three numbers");
  return {Value(parts[0]).real(), Value(parts[1]).real(), Value(parts[2]).real()};
}

void Value::refuse(std::string_view expectation) const {
  config::refuse(*node_, path_, expectation);
}

}  // namespace lissom::config
