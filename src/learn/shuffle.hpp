#pragma once

#include <span>
#include <vector>

#include "learn/network.hpp"
#include "learn/table.hpp"

namespace lissom::learn {

/// Of every column, in one pass.
Scaling measure_columns(Table& table);

/// Reads a page with each column scaled to mean 0 and deviation 1, and adds it to `rows`.
template <class Real>
void append_scaled(Table& table, Index page, const Scaling& scaling, std::vector<Real>& rows);

/// An endless sequence of a table's scaled rows, in which each epoch has every row once. An epoch
/// takes the pages in a random order, holds a window of them at a time, and takes the rows of a
/// window in a random order.
template <class Real>
class Shuffle {
 public:
  /// A window has at least one page. The table must outlive this. The key's step and element are
  /// not used.
  Shuffle(Table& table, Scaling scaling, Index window_rows, const RandomKey& key);

  /// Fills `rows` from place `first` of the sequence on, whatever was read before.
  void read(Index first, std::span<Real> rows);

 private:
  struct Window {
    /// Rising, so that the file is read forwards.
    std::vector<Index> pages;
    /// Where it ends within its epoch.
    Index end = 0;
  };

  void plan(Index epoch);
  void enter(Index place);

  Table& table_;
  Scaling scaling_;
  Index window_rows_;
  RandomKey key_;
  Index epoch_rows_ = 0;
  Index epoch_ = -1;
  std::vector<Window> windows_;
  std::vector<Index> held_pages_;
  std::vector<Real> held_;
  /// The held rows take the places from `first_` on, in this order.
  Index first_ = 0;
  std::vector<Index> order_;
};

/// From 0 to count - 1, in a random order. The key's element is not used.
std::vector<Index> permutation(Index count, RandomKey key);

}  // namespace lissom::learn
