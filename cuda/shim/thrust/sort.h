#pragma once

#include <thrust/execution_policy.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace thrust {

template <class Policy, class Key, class Value>
void stable_sort_by_key(const Policy& policy, Key* first, Key* last, Value* values) {
  std::vector<std::pair<Key, Value>> pairs(last - first);
  policy.run(pairs.size() * sizeof(pairs[0]), [&] {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {first[i], values[i]};
    std::ranges::stable_sort(pairs, {}, &std::pair<Key, Value>::first);
    for (std::size_t i = 0; i < pairs.size(); ++i) std::tie(first[i], values[i]) = pairs[i];
  });
}

}  // namespace thrust
