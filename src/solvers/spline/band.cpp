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
        const double multiple = rows[0][part];
        rows[0] -= multiple * column[below];
        for (int i = 1; i <= reach; ++i) rows[i] -= multiple * column[reach + i];
      }
    }
    at(point, 4 * point) = inverses;
  }
  return negative;
}

void Band::solve(std::span<Four> values) const {
  const int count = points();
  const auto times = [](const Four* columns, int block, const Four& x) {
    return (x[0] * columns[block] + x[1] * columns[stride + block]) +
           (x[2] * columns[2 * stride + block] + x[3] * columns[3 * stride + block]);
  };
  for (int point = 0; point < count; ++point) {
    const Four* const columns = &entries_[static_cast<std::size_t>(4 * stride) * point];
    Four x = values[point];
    for (int part = 0; part < 3; ++part) x -= x[part] * columns[part * stride + below];
    values[point] = x;
    for (int i = 1; i <= reach && point + i < count; ++i) {
      values[point + i] -= times(columns, reach + i, x);
    }
  }
  for (int point = count - 1; point >= 0; --point) {
    const Four* const columns = &entries_[static_cast<std::size_t>(4 * stride) * point];
    Four x = values[point];
    for (int part = 3; part > 0; --part) x -= x[part] * columns[part * stride + above];
    values[point] = columns[reach] * x;
    for (int i = 1; i <= reach && i <= point; ++i) {
      values[point - i] -= times(columns, reach - i, x);
    }
  }
}

}  // namespace lissom::spline
