#include "learn/shuffle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/error.hpp"

namespace lissom::learn {
namespace {

std::vector<double> read_page(Table& table, Index page) {
  std::vector<double> rows(table.pages()[page] * table.columns());
  table.read(page, rows);
  return rows;
}

}  // namespace

std::vector<Index> permutation(Index count, RandomKey key) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 1; i < count; ++i) {
    key.element = i;
    std::swap(order[i], order[uniform_below(i + 1, key)]);
  }
  return order;
}

Scaling measure_columns(Table& table) {
  const std::size_t columns = table.columns();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Scaling scaling{std::vector(columns, 0.0), std::vector(columns, 0.0),
                  std::vector(columns, infinity), std::vector(columns, -infinity)};
  // Welford's update, which a mean far above the deviation does not spoil.
  std::vector<double> squares(columns);
  double count = 0;
  for (Index page = 0; page < std::ssize(table.pages()); ++page) {
    const std::vector<double> rows = read_page(table, page);
    for (std::size_t first = 0; first < rows.size(); first += columns) {
      ++count;
      for (std::size_t c = 0; c < columns; ++c) {
        const double value = rows[first + c];
        const double offset = value - scaling.mean[c];
        scaling.mean[c] += offset / count;
        squares[c] += offset * (value - scaling.mean[c]);
        scaling.lowest[c] = std::min(scaling.lowest[c], value);
        scaling.highest[c] = std::max(scaling.highest[c], value);
      }
    }
  }
  for (std::size_t c = 0; c < columns; ++c) {
    // A constant that was computed differs in its last bits, which must not be magnified.
    const double deviation = std::sqrt(squares[c] / count);
    scaling.deviation[c] = deviation > 1e-12 * std::abs(scaling.mean[c]) ? deviation : 1;
  }
  return scaling;
}

template <class Real>
void append_scaled(Table& table, Index page, const Scaling& scaling, std::vector<Real>& rows) {
  const std::vector<double> raw = read_page(table, page);
  const std::size_t columns = table.columns();
  for (std::size_t first = 0; first < raw.size(); first += columns) {
    for (std::size_t c = 0; c < columns; ++c) {
      rows.push_back(static_cast<Real>((raw[first + c] - scaling.mean[c]) / scaling.deviation[c]));
    }
  }
}

template <class Real>
Shuffle<Real>::Shuffle(Table& table, Scaling scaling, Index window_rows, const RandomKey& key)
    : table_(table),
      scaling_(std::move(scaling)),
      window_rows_(window_rows),
      key_(key),
      epoch_rows_(std::accumulate(table.pages().begin(), table.pages().end(), Index{0})) {
  expect(epoch_rows_ > 0, "a table to shuffle has rows");
  held_.reserve(std::min(window_rows, epoch_rows_) * table.columns());
}

template <class Real>
void Shuffle<Real>::plan(Index epoch) {
  epoch_ = epoch;
  windows_.clear();
  // Steps count the places of the sequence: odd ones order an epoch's pages, even ones a window.
  key_.step = 2 * epoch * epoch_rows_ + 1;
  Index end = 0;
  Index room = 0;
  for (const Index page : permutation(std::ssize(table_.pages()), key_)) {
    const Index rows = table_.pages()[page];
    if (rows > room) {
      windows_.emplace_back();
      room = window_rows_;
    }
    room -= rows;
    windows_.back().pages.push_back(page);
    windows_.back().end = end += rows;
  }
  for (Window& window : windows_) std::ranges::sort(window.pages);
}

template <class Real>
void Shuffle<Real>::enter(Index place) {
  if (place / epoch_rows_ != epoch_) plan(place / epoch_rows_);
  const Window& window = *std::ranges::upper_bound(windows_, place % epoch_rows_, {}, &Window::end);
  if (window.pages != held_pages_) {
    held_.clear();
    for (const Index page : window.pages) append_scaled(table_, page, scaling_, held_);
    held_pages_ = window.pages;
  }
  const Index rows = std::ssize(held_) / table_.columns();
  first_ = epoch_ * epoch_rows_ + window.end - rows;
  key_.step = 2 * first_;
  order_ = permutation(rows, key_);
}

template <class Real>
void Shuffle<Real>::read(Index first, std::span<Real> rows) {
  const Index columns = table_.columns();
  for (Index row = 0; row * columns < std::ssize(rows); ++row) {
    const Index place = first + row;
    if (place < first_ || place >= first_ + std::ssize(order_)) enter(place);
    std::copy_n(&held_[order_[place - first_] * columns], columns, &rows[row * columns]);
  }
}

template void append_scaled(Table&, Index, const Scaling&, std::vector<float>&);
template void append_scaled(Table&, Index, const Scaling&, std::vector<double>&);
template class Shuffle<float>;
template class Shuffle<double>;

}  // namespace lissom::learn
