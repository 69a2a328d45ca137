#include "solvers/spline/band.hpp"

#include <algorithm>

namespace lissom::spline {

void Band::add_diagonal(int point, int other, const Four& values) {
  for (int part = 0; part < 4; ++part) {
    Four& column = at(point, 4 * other + part);
    column.set(part, column[part] + values[part]);
  }
}

std::optional<int> Band::factor() {
  const int count = points();
  int negative = 0;
  for (int point = 0; point < count; ++point) {
    const int last = std::min(point + reach, count - 1);
    Four inverses;
    for (int part = 0; part < 4; ++part) {
      const int k = 4 * point + part;
      const double pivot = at(point, k)[part];
      if (!std::isnormal(pivot)) return std::nullopt;
      negative += pivot < 0 ? 1 : 0;
      inverses.set(part, 1 / pivot);
      Four* const column = &entries_[static_cast<std::size_t>(stride) * k];
      for (int block = 0; block < below; ++block) column[block] = inverses[part] * column[block];
      column[below] = column[above] = column[reach];
      for (int row = 0; row <= part; ++row) column[below].set(row, 0);
      for (int row = part; row < 4; ++row) column[above].set(row, 0);
      for (int j = k + 1; j < 4 * (last + 1); ++j) {
        Four* const rows = &at(point, j);
        const Four multiple(-rows[0][part]);
        rows[0] = fma(multiple, column[below], rows[0]);
        for (int i = 1; i <= reach; ++i) rows[i] = fma(multiple, column[reach + i], rows[i]);
      }
    }
    fold(point, inverses);
  }
  return negative;
}

void Band::fold(int point, const Four& inverse_pivots) {
  Four* const columns = &entries_[static_cast<std::size_t>(4 * stride) * point];
  const auto eliminate = [&](int part, int factor, int first_block, int from, int to) {
    Four* const column = columns + static_cast<std::ptrdiff_t>(stride) * part;
    Four inverse(part == 0, part == 1, part == 2, part == 3);
    if (factor == above) inverse = inverse * inverse_pivots;
    for (int row = from; row < to; ++row) {
      const Four* const done = columns + static_cast<std::ptrdiff_t>(stride) * row;
      const Four multiple(-column[factor][row]);
      inverse = fma(multiple, done[factor], inverse);
      for (int block = first_block; block < first_block + reach; ++block) {
        column[block] = fma(multiple, done[block], column[block]);
      }
    }
    column[factor] = inverse;
  };
  for (int part = 3; part >= 0; --part) eliminate(part, below, reach + 1, part + 1, 4);
  for (int part = 0; part < 4; ++part) eliminate(part, above, 0, 0, part);
}

void Band::solve(std::span<Four> values) const {
  const int count = points();
  const auto times = [&](int point, int block, const Four& x) {
    const Four* const columns = &entries_[static_cast<std::size_t>(4 * stride) * point];
    return fma(Four(x[0]), columns[block], x[1] * columns[stride + block]) +
           fma(Four(x[2]), columns[2 * stride + block], x[3] * columns[3 * stride + block]);
  };
  Four x = values[0];
  for (int point = 0; point < count; ++point) {
    const Four next = point + 1 < count ? values[point + 1] - times(point, reach + 1, x) : x;
    values[point] = times(point, below, x);
    for (int i = 2; i <= reach && point + i < count; ++i) {
      values[point + i] -= times(point, reach + i, x);
    }
    x = next;
  }
  x = values[count - 1];
  for (int point = count - 1; point >= 0; --point) {
    const Four next = point > 0 ? values[point - 1] - times(point, reach - 1, x) : x;
    values[point] = times(point, above, x);
    for (int i = 2; i <= reach && i <= point; ++i) values[point - i] -= times(point, reach - i, x);
    x = next;
  }
}

}  // namespace lissom::spline
