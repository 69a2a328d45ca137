#pragma once

#include <cstring>
#include <vector>

#include "job/report.hpp"

namespace lissom::kinds {

/// Vectors as rows of two or three numbers. For two they are packed in place, and so spoilt.
template <class Real>
ArrayView as_rows(std::vector<Vec3<Real>>& vectors, int dimensions) {
  auto* const bytes = reinterpret_cast<std::byte*>(vectors.data());
  for (std::size_t i = 1; dimensions == 2 && i < vectors.size(); ++i) {
    std::memmove(bytes + 2 * i * sizeof(Real), &vectors[i], 2 * sizeof(Real));
  }
  return {store::scalar_of<Real>(), {std::ssize(vectors), dimensions}, bytes};
}

inline ArrayView as_row(const Vec3<double>& vector, int dimensions) {
  return {store::Scalar::float64, {dimensions}, &vector};
}

}  // namespace lissom::kinds
