#include "runner/plan/distribution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "config/emit.hpp"
#include "config/resolve.hpp"
#include "config/value.hpp"

namespace lissom::runner {
namespace {

using config::Extent;
using config::Key;
using config::Node;
using config::Value;

/// A number, or the components of a vector.
std::vector<double> numbers_of(const Node& node) {
  if (!node.is_list()) return {Value(node).real()};
  std::vector<double> numbers(node.items.size());
  std::ranges::transform(node.items, numbers.begin(),
                         [](const Node& n) { return Value(n).real(); });
  return numbers;
}

/// The keys that the two parameters of a distribution over `key` must satisfy.
std::pair<Key, Key> parameter_keys(const Node& law, const Key& key, const std::string& path) {
  Key first = key;
  first.words.clear();
  if (key.type == Key::Type::real) first.children.clear();  // A bound is no profile.
  const bool whole = key.type == Key::Type::integer;
  if (!whole && key.type != Key::Type::real && key.type != Key::Type::tuple) {
    law.where.fail(fmt::format("{} cannot draw {}, which is {}; use choice", law.name, path,
                               key.expectation()));
  }
  if (law.name == "integer") {
    if (key.type == Key::Type::tuple)
      law.where.fail(fmt::format("integer cannot draw the vector {}", path));
    first.type = Key::Type::integer;
  } else if (whole) {
    law.where.fail(fmt::format("{} cannot draw {}, which is {}; use integer", law.name, path,
                               key.expectation()));
  }
  Key second = first;
  if (law.name == "normal") second.range = {};
  return {first, second};
}

void check_parameters(const Node& law, const std::string& path) {
  const std::vector<double> a = numbers_of(law.items[0]);
  const std::vector<double> b = numbers_of(law.items[1]);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const char* broken = nullptr;
    if (a.size() != b.size()) {
      broken = "two vectors of one length";
    } else if (law.name == "normal") {
      if (b[i] < 0) broken = "a deviation >= 0";
    } else if (a[i] > b[i]) {
      broken = "the lower end first";
    } else if (law.name == "log_uniform" && a[i] <= 0) {
      broken = "both ends > 0";
    } else if (law.name == "integer" && b[i] - a[i] >= 0x1p62) {
      broken = "a narrower range";
    }
    if (broken != nullptr) {
      law.where.fail(fmt::format("{} for {} is {}; expected {}", law.name, path,
                                 config::emit_value(law), broken));
    }
  }
}

double draw_real(const std::string& law, double a, double b, const RandomKey& random) {
  if (law == "normal") return a + b * normal(random);
  const double u = uniform(random);
  if (law == "uniform") return std::lerp(a, b, u);
  return std::clamp(std::exp(std::lerp(std::log(a), std::log(b), u)), a, b);
}

}  // namespace

Node check_distribution(const Node& distribution, const Key& key, const std::string& path) {
  const std::vector<std::string> laws{"uniform", "log_uniform", "normal", "integer", "choice"};
  if (!distribution.is_map() || distribution.items.size() != 1) {
    config::refuse(distribution, "the distribution of " + path,
                   "a map with one of " + join(laws, ", "));
  }
  Node result = distribution;
  Node& law = result.items.front();
  if (std::ranges::find(laws, law.name) == laws.end()) {
    law.where.fail(fmt::format("unknown distribution {} for {}; did you mean {}?",
                               excerpt(law.name), path, nearest(law.name, laws)));
  }
  const std::string label = fmt::format("{} for {}", law.name, path);
  if (law.name == "choice") {
    if (!law.is_list() || law.items.empty()) config::refuse(law, label, "a list of values");
    for (Node& item : law.items) {
      if (!item.is_null()) item = config::resolve(item, key, path, Extent::patch);
    }
    return result;
  }
  if (!law.is_list() || law.items.size() != 2) config::refuse(law, label, "a list of 2");
  const auto [first, second] = parameter_keys(law, key, path);
  law.items[0] = config::resolve(law.items[0], first, label, Extent::patch);
  law.items[1] = config::resolve(law.items[1], second, label, Extent::patch);
  check_parameters(law, path);
  return result;
}

Node draw(const Node& distribution, RandomKey random) {
  const Node& law = distribution.items.front();
  if (law.name == "choice") return law.items[uniform_below(law.items.size(), random)];
  if (law.name == "integer") {
    const Index first = Value(law.items[0]).integer();
    const Index count = Value(law.items[1]).integer() - first + 1;
    return Node::integer(first + static_cast<Index>(uniform_below(count, random)), law.where);
  }
  const std::vector<double> a = numbers_of(law.items[0]);
  const std::vector<double> b = numbers_of(law.items[1]);
  Node vector = Node::make(Node::Form::list, law.where);
  for (std::size_t i = 0; i < a.size(); ++i) {
    random.element = i;
    vector.items.push_back(Node::real(draw_real(law.name, a[i], b[i], random), law.where));
  }
  return law.items[0].is_list() ? vector : vector.items.front();
}

}  // namespace lissom::runner
