#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solvers/spline/four.hpp"

namespace lissom::spline {

/// A control point shares a span with those up to this far from it.
constexpr int reach = 3;

/// A matrix with four rows and columns for each control point, and then its LU factors.
class Band {
 public:
  /// All zero.
  void reset(int points) { entries_.assign(static_cast<std::size_t>(4 * stride) * points, Four()); }
  int points() const { return static_cast<int>(entries_.size() / 4 / stride); }

  /// The four rows of a point, in the column 4 * other point + part.
  Four& at(int point, int column) { return entries_[index(point, column)]; }
  const Four& at(int point, int column) const { return entries_[index(point, column)]; }
  /// To the diagonal of the block of two points.
  void add_diagonal(int point, int other, const Four& values);

  /// In place and without pivoting. Gives the number of negative pivots, which for a symmetric
  /// matrix is that of its negative eigenvalues, or nothing if one is zero or not finite.
  std::optional<int> factor();
  void solve(std::span<Four> values) const;

  /// For checkpoints.
  std::vector<Four>& entries() { return entries_; }

 private:
  /// After the seven blocks of a column come the lower and the upper factor of its diagonal block,
  /// which end up inverted.
  static constexpr int below = 2 * reach + 1;
  static constexpr int above = below + 1;
  static constexpr int stride = above + 1;

  static std::size_t index(int point, int column) {
    return static_cast<std::size_t>(stride) * column + (point - (column >> 2) + reach);
  }

  /// Inverts those two of a point, and multiplies the blocks below and above them by the inverses,
  /// so that a solve need not wait for one part of a point after another.
  void fold(int point, const Four& inverse_pivots);

  std::vector<Four> entries_;
};

}  // namespace lissom::spline
