#include "runner/plan/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "config/value.hpp"
#include "runner/plan/common_keys.hpp"
#include "runner/plan/distribution.hpp"

namespace lissom::runner {

using config::Node;

Sweep::Sweep(const Node* sweep) {
  if (sweep == nullptr) return;
  cases_ = sweep->find("cases");
  grid_ = sweep->find("grid");
  random_ = sweep->find("random");
  stream_ = sweep->find("stream");
  samples_ = config::Value(*sweep)["samples"].integer();
  max_redraws_ = is_random() ? config::Value(*sweep)["max_redraws"].integer() : 0;

  const auto add_keys = [&](const Node& members) {
    for (const Node& member : members.items) {
      if (std::ranges::find(keys_, member.name) == keys_.end()) keys_.push_back(member.name);
    }
  };
  double points = 1;
  if (cases_ != nullptr) {
    points *= static_cast<double>(cases_->items.size());
    std::ranges::for_each(cases_->items, add_keys);
  }
  if (grid_ != nullptr) {
    for (const Node& axis : grid_->items) points *= static_cast<double>(axis.items.size());
    add_keys(*grid_);
  }
  if (random_ != nullptr) add_keys(*random_);

  const double total = points * static_cast<double>(samples_);
  if (total > max_cases) {
    sweep->where.fail(
        fmt::format("sweep has {:.0f} cases ({:.0f} points x {} samples); expected at most {}",
                    total, points, samples_, max_cases));
  }
  points_ = static_cast<Index>(points);
}

std::vector<config::Override> Sweep::listed_values(Index point) const {
  std::vector<config::Override> values;
  Index stride = points_;
  const auto pick = [&](const Node& axis) -> const Node& {
    stride /= std::ssize(axis.items);
    return axis.items[point / stride % std::ssize(axis.items)];
  };
  if (cases_ != nullptr) {
    for (const Node& value : pick(*cases_).items) values.push_back({value.name, value});
  }
  if (grid_ != nullptr) {
    for (const Node& axis : grid_->items) values.push_back({axis.name, pick(axis)});
  }
  return values;
}

std::vector<config::Override> Sweep::drawn_values(Index seed, Index sample, Index redraw) const {
  std::vector<config::Override> values;
  if (random_ == nullptr) return values;
  for (const Node& axis : random_->items) {
    values.push_back({axis.name, draw(axis, {.seed = static_cast<std::uint64_t>(seed),
                                             .stream = hash(axis.name),
                                             .sample = static_cast<std::uint64_t>(sample),
                                             .step = static_cast<std::uint64_t>(redraw)})});
  }
  return values;
}

Index Sweep::stream_seed(Index seed) const {
  if (stream_ == nullptr) return seed;
  return static_cast<Index>(hash(fmt::format("{} {}", seed, stream_->text)) >> 1U);
}

}  // namespace lissom::runner
