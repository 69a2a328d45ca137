#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "learn/network.hpp"

namespace lissom::optimize {

/// The running mean and deviation of each column of all the rows that it was shown.
class Scaler {
 public:
  /// No deviation is below `floor`, so a column that has not yet moved is not blown up.
  Scaler(Index columns, double floor)
      : floor_(floor),
        squares_(columns),
        scaling_{std::vector<double>(columns), std::vector<double>(columns, 1),
                 std::vector<double>(columns, std::numeric_limits<double>::max()),
                 std::vector<double>(columns, std::numeric_limits<double>::lowest())} {}

  const learn::Scaling& scaling() const { return scaling_; }

  void add(std::span<const float> row) {
    ++count_;
    for (std::size_t i = 0; i < squares_.size(); ++i) {
      const double value = row[i];
      const double before = value - scaling_.mean[i];
      scaling_.mean[i] += before / count_;
      squares_[i] += before * (value - scaling_.mean[i]);
      scaling_.deviation[i] = std::sqrt(squares_[i] / count_ + floor_ * floor_);
      scaling_.lowest[i] = std::min(scaling_.lowest[i], value);
      scaling_.highest[i] = std::max(scaling_.highest[i], value);
    }
  }

  void scale(std::span<float> rows) const {
    for (std::size_t first = 0; first < rows.size(); first += squares_.size()) {
      for (std::size_t i = 0; i < squares_.size(); ++i) {
        rows[first + i] =
            static_cast<float>((rows[first + i] - scaling_.mean[i]) / scaling_.deviation[i]);
      }
    }
  }

  static void fields(auto& self, auto& visit) {
    visit(self.count_, self.squares_, self.scaling_.mean, self.scaling_.deviation,
          self.scaling_.lowest, self.scaling_.highest);
  }

 private:
  double floor_;
  double count_ = 0;
  std::vector<double> squares_;
  learn::Scaling scaling_;
};

}  // namespace lissom::optimize
