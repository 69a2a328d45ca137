#include "runner/work/measure.hpp"

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"

namespace lissom::runner {
namespace {

bool is_finite(double value) { return std::isfinite(value); }

/// Rows of reals. Moments are taken along the last axis, so a row may hold several samples.
template <class Real>
struct Table {
  explicit Table(const ArrayView& view)
      : values(static_cast<const Real*>(view.data)),
        rows(view.shape.front()),
        width(store::product({view.shape.begin() + 1, view.shape.end()})),
        components(view.shape.size() > 1 ? view.shape.back() : 1) {}

  Index samples(Index count) const { return count * width / components; }
  store::Moments moments(Index first, Index count) const {
    return store::Moments::of(values + first * width, samples(count), components);
  }
  /// `rows` if there is none.
  Index first_fault() const {
    return (std::find_if_not(values, values + rows * width, is_finite) - values) / width;
  }

  const Real* values;
  Index rows;
  Index width;
  Index components;
};

template <class Real>
Measure measure_whole(const Table<Real>& table) {
  Measure result{table.moments(0, table.rows), {}};
  if (std::ranges::all_of(result.moments.mean, is_finite)) return result;
  if (const Index row = table.first_fault(); row < table.rows) result.fault = row;
  return result;
}

template <class Real>
store::Moments pool_blocks(Communicator& ranks, const Table<Real>& mine,
                           std::span<const Index> shares) {
  std::vector<Index> blocks;
  for (const Index row : shares) blocks.push_back((row + share_block - 1) / share_block);
  // Each block has its means, and then its spreads.
  const Index width = 2 * mine.components;
  std::vector<double> all(blocks.back() * width);
  auto out = all.begin() + blocks[ranks.rank()] * width;
  for (Index row = 0; row < mine.rows; row += share_block) {
    const store::Moments block = mine.moments(row, std::min(share_block, mine.rows - row));
    out = std::ranges::copy(block.spread, std::ranges::copy(block.mean, out).out).out;
  }
  ranks.all_gather(reinterpret_cast<std::byte*>(all.data()), width * Index{sizeof(double)}, blocks);

  store::Moments pooled = mine.moments(0, 0);
  store::Moments block;
  for (Index b = 0; b < blocks.back(); ++b) {
    const auto first = all.begin() + b * width;
    block.count = mine.samples(std::min(share_block, shares.back() - b * share_block));
    block.mean.assign(first, first + mine.components);
    block.spread.assign(first + mine.components, first + width);
    pooled.add(block);
  }
  return pooled;
}

template <class Real>
Measure measure_shared(Communicator& ranks, const Table<Real>& mine,
                       std::span<const Index> shares) {
  Measure result{pool_blocks(ranks, mine, shares), {}};
  if (std::ranges::all_of(result.moments.mean, is_finite)) return result;
  const std::vector<std::string> faults = gather(ranks, encode(mine.first_fault()));
  for (int r = 0; r < ranks.size() && !result.fault; ++r) {
    const Index row = shares[r] + decode<Index>(faults[r]);
    if (row < shares[r + 1]) result.fault = row;
  }
  return result;
}

}  // namespace

std::optional<Measure> measure(const ArrayView& values) {
  if (values.scalar == store::Scalar::float32) return measure_whole(Table<float>(values));
  if (values.scalar == store::Scalar::float64) return measure_whole(Table<double>(values));
  return std::nullopt;
}

std::optional<Measure> measure(Communicator& ranks, const ArrayView& mine,
                               std::span<const Index> shares) {
  if (mine.scalar == store::Scalar::float32) {
    return measure_shared(ranks, Table<float>(mine), shares);
  }
  if (mine.scalar == store::Scalar::float64) {
    return measure_shared(ranks, Table<double>(mine), shares);
  }
  return std::nullopt;
}

}  // namespace lissom::runner
