#include "solvers/strand/dense.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

/// Inverse iteration, with a shift that is all but the eigenvalue.
void find_mode(const Dense& shifted, const Dense& b, std::vector<double>& mode) {
  mode.resize(b.size());
  // No symmetry of a strand makes this orthogonal to a mode.
  for (int i = 0; i < b.size(); ++i) mode[i] = 1.5 + std::sin(1.0 + i * i);
  std::vector<double> next;
  for (int round = 0; round < 3; ++round) {
    b.multiply(mode, next);
    shifted.solve(next);
    const double length = std::sqrt(inner(next, next));
    for (int i = 0; i < b.size(); ++i) mode[i] = next[i] / length;
  }
}

}  // namespace

void Dense::add_diagonal(double factor, std::span<const double> diagonal) {
  for (int i = 0; i < size_; ++i) (*this)(i, i) += factor * diagonal[i];
}

void Dense::add(double factor, const Dense& other) {
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += factor * other.values_[i];
}

void Dense::multiply(std::span<const double> x, std::vector<double>& product) const {
  product.assign(size_, 0);
  for (int j = 0; j < size_; ++j) {
    const double* const column = &(*this)(0, j);
    double sum = column[j] * x[j];
    for (int i = j + 1; i < size_; ++i) {
      product[i] += column[i] * x[j];
      sum += column[i] * x[i];
    }
    product[j] += sum;
  }
}

bool Dense::factor() {
  for (int j = 0; j < size_; ++j) {
    double* __restrict const column = &(*this)(0, j);
    int k = 0;
    for (; k + 2 < j; k += 3) {
      const double* const a = &(*this)(0, k);
      const double* const b = a + size_;
      const double* const c = b + size_;
      for (int i = j; i < size_; ++i) column[i] -= a[j] * a[i] + b[j] * b[i] + c[j] * c[i];
    }
    for (; k < j; ++k) {
      const double* const a = &(*this)(0, k);
      for (int i = j; i < size_; ++i) column[i] -= a[j] * a[i];
    }
    if (!(column[j] > 0)) return false;
    const double scale = 1 / std::sqrt(column[j]);
    for (int i = j; i < size_; ++i) column[i] *= scale;
  }
  return true;
}

void Dense::solve(std::span<double> b) const {
  for (int j = 0; j < size_; ++j) {
    const double* const column = &(*this)(0, j);
    const double x = b[j] /= column[j];
    for (int i = j + 1; i < size_; ++i) b[i] -= x * column[i];
  }
  for (int j = size_ - 1; j >= 0; --j) {
    const double* const column = &(*this)(0, j);
    double sum = b[j];
    for (int i = j + 1; i < size_; ++i) sum -= column[i] * b[i];
    b[j] = sum / column[j];
  }
}

double inner(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

double largest_eigenvalue(const Dense& a, const Dense& b, const Dense* springs,
                          std::vector<double>* mode) {
  double high = 0;
  for (int j = 0; j < a.size(); ++j) {
    for (int i = j; i < a.size(); ++i) {
      high = std::max(high, std::abs(a(i, j)) / std::sqrt(b(i, i) * b(j, j)));
    }
  }
  // s b - a + springs is positive definite exactly for the s above the eigenvalue.
  Dense shifted;
  const auto is_above = [&](double s) {
    shifted.reset(a.size());
    shifted.add(s, b);
    shifted.add(-1, a);
    if (springs != nullptr) shifted.add(1, *springs);
    return shifted.factor();
  };
  double low = 1e-10 * high;
  if (high == 0 || is_above(low)) return 0;
  while (std::isfinite(high) && !is_above(high)) {
    low = high;
    high *= 16;
  }
  while (std::isfinite(high) && high > (1 + 1e-10) * low) {
    const double middle = low * std::sqrt(high / low);
    (is_above(middle) ? high : low) = middle;
  }
  if (mode != nullptr) {
    is_above(high);
    find_mode(shifted, b, *mode);
  }
  return high;
}

}  // namespace lissom::strand
