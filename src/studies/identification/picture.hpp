#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lissom::identification {

/// One number for each pixel, row by row from the top.
struct Picture {
  Picture(int columns, int rows)
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows) {}

  std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * width + column;
  }

  int width;
  int height;
  std::vector<double> values;
};

/// The means of squares of `factor` pixels a side. Pixels that fill no square are left out.
Picture shrunk(std::span<const float> values, int width, int height, int factor);

/// The picture, and then blurred copies, each half as wide as the last, down to a few pixels.
std::vector<Picture> pyramid_of(Picture picture);

/// The derivative by the picture, from those by the levels of its pyramid.
Picture pull_back_pyramid(std::vector<Picture> by_levels);

}  // namespace lissom::identification
