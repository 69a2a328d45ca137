#pragma once

#include "optimize/net.hpp"

namespace lissom::optimize {

/// Consecutive steps of a batch of environments: [step, environment].
struct Experience {
  int environments = 0;
  Floats inputs{};
  std::vector<double> rewards{};
  /// Whether the environment was running before the step, and for one step more.
  std::vector<char> runs{};

  /// The rows that were running.
  std::vector<Index> used_rows() const;
  /// The TD(lambda) return of each row. `values` has one step more than the rewards, and counts
  /// only where the environment is running.
  std::vector<double> targets(std::span<const double> values, double discount, double lambda) const;
};

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// These rows of a matrix.
Floats pick(Rows matrix, Index columns, std::span<const Index> rows);

/// The key's element is not used.
void shuffle(std::vector<Index>& rows, RandomKey key);

/// One of `parts` runs of about equal length.
std::span<const Index> part_of(std::span<const Index> rows, Index part, Index parts);

}  // namespace lissom::optimize
