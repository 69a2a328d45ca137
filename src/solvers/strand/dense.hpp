#pragma once

// Small dense symmetric matrices. Every sum has a fixed order, whatever the addresses.

#include <cstddef>
#include <span>
#include <vector>

namespace lissom::strand {

/// Only the lower triangle, where row >= column, is used.
class Dense {
 public:
  /// Makes it zero.
  void reset(int size) {
    size_ = size;
    values_.assign(static_cast<std::size_t>(size) * size, 0);
  }
  int size() const { return size_; }
  double& operator()(int row, int column) { return values_[column * size_ + row]; }
  const double& operator()(int row, int column) const { return values_[column * size_ + row]; }

  void add_diagonal(double factor, std::span<const double> diagonal);
  void add(double factor, const Dense& other);
  void multiply(std::span<const double> x, std::vector<double>& product) const;

  /// Replaces it by its Cholesky factor. False, and spoiled, unless it is positive definite.
  bool factor();
  /// Of a factor: replaces b by the solution of A x = b.
  void solve(std::span<double> b) const;

 private:
  int size_ = 0;
  std::vector<double> values_;
};

double inner(std::span<const double> a, std::span<const double> b);

/// The largest s of (a - springs) x = s b x, for a positive definite b, to ten digits. Zero if none
/// is above the rounding of a. Otherwise `mode` gets its x.
double largest_eigenvalue(const Dense& a, const Dense& b, const Dense* springs = nullptr,
                          std::vector<double>* mode = nullptr);

}  // namespace lissom::strand
