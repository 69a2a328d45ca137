#include "autodiff/plan.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "base/error.hpp"

namespace lissom::autodiff {

int Plan::take(int& end, long count) {
  // The adjoints take as many places again.
  if (count > std::numeric_limits<int>::max() / 2 - end) {
    throw MachineError("a case needs more than a billion numbers, which one process cannot index");
  }
  return std::exchange(end, end + static_cast<int>(count));
}

Waves Plan::waves(const std::vector<std::vector<int>>& groups) {
  std::vector<int> items;
  std::vector<int> starts{static_cast<int>(groups.size()), 0};
  for (const std::vector<int>& group : groups) {
    items.insert(items.end(), group.begin(), group.end());
    starts.push_back(static_cast<int>(items.size()));
  }
  const Table<> listed = table(items);
  return {listed, table(starts)};
}

Waves Plan::coloured(const std::vector<std::vector<int>>& touched) {
  int records = 0;
  for (const std::vector<int>& each : touched) {
    for (const int record : each) records = std::max(records, record + 1);
  }
  std::vector<std::vector<int>> groups;
  std::vector<std::vector<bool>> taken;
  for (int item = 0; item < std::ssize(touched); ++item) {
    const auto is_free = [&](const std::vector<bool>& in_wave) {
      return std::ranges::none_of(touched[item], [&](int record) { return in_wave[record]; });
    };
    const auto wave = std::ranges::find_if(taken, is_free) - taken.begin();
    if (wave == std::ssize(taken)) {
      taken.emplace_back(records);
      groups.emplace_back();
    }
    groups[wave].push_back(item);
    for (const int record : touched[item]) taken[wave][record] = true;
  }
  return waves(groups);
}

Waves Plan::coloured_nearby(const std::vector<std::vector<int>>& touched) {
  Waves result = coloured(touched);
  const auto first = integers_.begin() + result.items.first;
  std::vector<int> order(first, first + result.items.count);
  // An item comes at its own number, or as soon as those that it must follow have come.
  std::vector<int> turns(order.size());
  std::map<int, int> free_from;
  for (const int item : order) {
    turns[item] = item;
    for (const int record : touched[item]) turns[item] = std::max(turns[item], free_from[record]);
    for (const int record : touched[item]) free_from[record] = turns[item];
  }
  std::ranges::stable_sort(order, {}, [&](int item) { return turns[item]; });
  result.nearby = table(order);
  return result;
}

}  // namespace lissom::autodiff
