#include "studies/identification/picture.hpp"

#include <algorithm>
#include <array>

namespace lissom::identification {
namespace {

/// A level this wide has no coarser one.
constexpr int coarsest = 6;
constexpr std::array<double, 4> blur{0.125, 0.375, 0.375, 0.125};

/// Calls visit(coarse pixel, fine pixel, weight) for each term of the coarser level.
void for_each_term(const Picture& coarse, const Picture& fine, const auto& visit) {
  for (int row = 0; row < coarse.height; ++row) {
    for (int j = row == 0 ? 1 : 0; j < 4 && 2 * row + j <= fine.height; ++j) {
      for (int i = 0; i < 4; ++i) {
        const int end = std::min(coarse.width, (fine.width - i + 2) / 2);
        const double weight = blur[i] * blur[j];
        for (int column = i == 0 ? 1 : 0; column < end; ++column) {
          visit(coarse.index(column, row), fine.index(2 * column + i - 1, 2 * row + j - 1), weight);
        }
      }
    }
  }
}

}  // namespace

Picture shrunk(std::span<const float> values, int width, int height, int factor) {
  Picture small(width / factor, height / factor);
  for (int row = 0; row < small.height * factor; ++row) {
    const auto line = values.subspan(static_cast<std::size_t>(row) * width);
    for (int column = 0; column < small.width * factor; ++column) {
      small.values[small.index(column / factor, row / factor)] += line[column];
    }
  }
  for (double& value : small.values) value /= factor * factor;
  return small;
}

std::vector<Picture> pyramid_of(Picture picture) {
  std::vector<Picture> levels;
  levels.push_back(std::move(picture));
  while (std::max(levels.back().width, levels.back().height) > coarsest) {
    const Picture& fine = levels.back();
    Picture coarse((fine.width + 1) / 2, (fine.height + 1) / 2);
    for_each_term(coarse, fine, [&](std::size_t to, std::size_t from, double weight) {
      coarse.values[to] += weight * fine.values[from];
    });
    levels.push_back(std::move(coarse));
  }
  return levels;
}

Picture pull_back_pyramid(std::vector<Picture> by_levels) {
  for (std::size_t level = by_levels.size() - 1; level > 0; --level) {
    const Picture& coarse = by_levels[level];
    Picture& fine = by_levels[level - 1];
    for_each_term(coarse, fine, [&](std::size_t to, std::size_t from, double weight) {
      fine.values[from] += weight * coarse.values[to];
    });
  }
  return std::move(by_levels.front());
}

}  // namespace lissom::identification
