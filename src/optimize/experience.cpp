#include "optimize/experience.hpp"

#include <algorithm>

namespace lissom::optimize {

std::vector<Index> Experience::used_rows() const {
  std::vector<Index> rows;
  for (Index row = 0; row < std::ssize(rewards); ++row) {
    if (runs[row]) rows.push_back(row);
  }
  return rows;
}

std::vector<double> Experience::targets(std::span<const double> values, double discount,
                                        double lambda) const {
  std::vector<double> returns(values.begin(), values.end());
  for (Index row = std::ssize(rewards); row-- > 0;) {
    const Index next = row + environments;
    returns[row] =
        rewards[row] + (runs[next] ? discount * std::lerp(values[next], returns[next], lambda) : 0);
  }
  returns.resize(rewards.size());
  return returns;
}

Floats pick(Rows matrix, Index columns, std::span<const Index> rows) {
  Floats picked(rows.size() * columns);
  for (Index k = 0; k < std::ssize(rows); ++k) {
    std::copy_n(&matrix[rows[k] * columns], columns, &picked[k * columns]);
  }
  return picked;
}

void shuffle(std::vector<Index>& rows, RandomKey key) {
  for (std::size_t k = rows.size(); k > 1; --k) {
    key.element = k;
    std::swap(rows[k - 1], rows[uniform_below(k, key)]);
  }
}

std::span<const Index> part_of(std::span<const Index> rows, Index part, Index parts) {
  const Index first = std::ssize(rows) * part / parts;
  return rows.subspan(first, std::ssize(rows) * (part + 1) / parts - first);
}

}  // namespace lissom::optimize
