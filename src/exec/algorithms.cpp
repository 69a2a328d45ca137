#include "exec/algorithms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "exec/loops.hpp"

namespace lissom {
namespace {

constexpr int digit_bits = 8;
constexpr Index digits = Index{1} << digit_bits;
/// Up to here, insertion beats another pass.
constexpr Index most_for_insertion = 48;
constexpr Index fewest_for_threads = 16384;

struct Pairs {
  std::uint64_t* keys;
  Index* values;

  Pairs from(Index first) const { return {keys + first, values + first}; }
};

void insertion_sort(Pairs pairs, Index count) {
  for (Index i = 1; i < count; ++i) {
    const std::uint64_t key = pairs.keys[i];
    const Index value = pairs.values[i];
    Index place = i;
    for (; place > 0 && pairs.keys[place - 1] > key; --place) {
      pairs.keys[place] = pairs.keys[place - 1];
      pairs.values[place] = pairs.values[place - 1];
    }
    pairs.keys[place] = key;
    pairs.values[place] = value;
  }
}

/// Sorts by the highest digit in which keys differ, then each group likewise.
void radix_sort(Host host, Pairs pairs, Pairs spare, Index count) {
  if (count <= most_for_insertion) {
    insertion_sort(pairs, count);
    return;
  }
  std::uint64_t differing = 0;
  for (Index i = 0; i < count; ++i) differing |= pairs.keys[i] ^ pairs.keys[0];
  if (differing == 0) return;
  const int shift = std::max(0, static_cast<int>(std::bit_width(differing)) - digit_bits);
  const auto digit = [shift](std::uint64_t key) { return (key >> shift) % digits; };

  std::array<Index, digits + 1> starts{};
  const auto by_digit = [shift](std::uint64_t a, std::uint64_t b) {
    return a >> shift < b >> shift;
  };
  if (std::is_sorted(pairs.keys, pairs.keys + count, by_digit)) {
    // As where the high bits number groups that are already in order.
    for (Index d = 0; d < digits; ++d) {
      const auto is_passed = [&](std::uint64_t key) { return std::cmp_less_equal(digit(key), d); };
      starts[d + 1] =
          std::partition_point(pairs.keys + starts[d], pairs.keys + count, is_passed) - pairs.keys;
    }
  } else {
    for (Index i = 0; i < count; ++i) ++starts[digit(pairs.keys[i]) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    auto next = starts;
    for (Index i = 0; i < count; ++i) {
      const Index place = next[digit(pairs.keys[i])]++;
      spare.keys[place] = pairs.keys[i];
      spare.values[place] = pairs.values[i];
    }
    std::copy_n(spare.keys, count, pairs.keys);
    std::copy_n(spare.values, count, pairs.values);
  }

  for_each_task(count < fewest_for_threads ? Host{} : host, digits, [&](Index d) {
    radix_sort(Host{}, pairs.from(starts[d]), spare.from(starts[d]), starts[d + 1] - starts[d]);
  });
}

}  // namespace

Index exclusive_scan(Host /*host*/, Span<Index, Host> counts, Scratch<Host>& /*scratch*/) {
  Index total = 0;
  for (Index i = 0; i < counts.size(); ++i) total += std::exchange(counts[i], total);
  return total;
}

void sort_by_key(Host host, Span<std::uint64_t, Host> keys, Span<Index, Host> values,
                 Scratch<Host>& scratch) {
  expect(keys.size() == values.size(), "each key needs one value");
  const Index count = keys.size();
  const Index key_bytes = count * Index{sizeof(std::uint64_t)};
  std::byte* memory = scratch.renew(key_bytes + count * Index{sizeof(Index)}).data();
  const Pairs spare{reinterpret_cast<std::uint64_t*>(memory),
                    reinterpret_cast<Index*>(memory + key_bytes)};
  radix_sort(host, {keys.data(), values.data()}, spare, count);
}

}  // namespace lissom
