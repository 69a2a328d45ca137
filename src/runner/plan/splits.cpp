#include "runner/plan/splits.hpp"

#include <limits>
#include <utility>

#include "base/hash.hpp"
#include "math/random.hpp"

namespace lissom::runner {

// The quota method of Balinski and Young: among the splits that are still below their share, the
// next item goes to the one whose next item falls due first.
std::vector<int> apportion(const std::vector<double>& shares, Index count) {
  constexpr double rounding = 1 - 1e-12;
  std::vector<int> result(count);
  std::vector<double> taken(shares.size());
  for (Index item = 0; item < count; ++item) {
    std::pair<bool, double> best{true, std::numeric_limits<double>::infinity()};
    for (std::size_t k = 0; k < shares.size(); ++k) {
      if (shares[k] == 0) continue;
      const bool is_full = taken[k] >= shares[k] * static_cast<double>(item + 1) * rounding;
      const std::pair rank{is_full, (taken[k] + 1) / shares[k]};
      if (rank < best) {
        best = rank;
        result[item] = static_cast<int>(k);
      }
    }
    ++taken[result[item]];
  }
  return result;
}

std::vector<int> split_cases(const std::vector<double>& shares, Index points, Index samples,
                             bool first_sample_by_case, Index seed) {
  std::vector<int> result;
  if (first_sample_by_case) {
    result = apportion(shares, points);
    RandomKey random{.seed = static_cast<std::uint64_t>(seed), .stream = hash("dataset.split")};
    for (random.element = 1; random.element < result.size(); ++random.element) {
      std::swap(result[random.element], result[uniform_below(random.element + 1, random)]);
    }
  }
  const std::vector<int> by_sample = apportion(shares, samples);
  for (Index sample = first_sample_by_case ? 1 : 0; sample < samples; ++sample) {
    result.insert(result.end(), points, by_sample[sample]);
  }
  return result;
}

}  // namespace lissom::runner
