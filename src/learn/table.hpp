#pragma once

#include <span>
#include <vector>

#include "base/index.hpp"

namespace lissom::learn {

/// Samples as rows of numbers, read a page at a time, so that they need not fit in memory. Every
/// rank sees the same table.
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  virtual int columns() const = 0;
  /// How many rows each page has; none is empty.
  virtual const std::vector<Index>& pages() const = 0;
  /// Fills `rows`, of [pages()[page], columns()].
  virtual void read(Index page, std::span<double> rows) = 0;
};

}  // namespace lissom::learn
