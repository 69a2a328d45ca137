#pragma once

#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::store {

/// Mean and spread of each component of a field.
struct Moments {
  /// "segments/start".
  std::string field;
  Index count = 0;
  std::vector<double> mean;
  /// The sum of squared distances from the mean.
  std::vector<double> spread;

  /// Of `rows` rows of `components` values each.
  template <class T>
  static Moments of(const T* values, Index rows, Index components);

  /// Pools two samples without cancellation (Chan, Golub and LeVeque). Rounding depends on the
  /// order, so callers add frames, and then cases, in the order of their numbers.
  void add(const Moments& other);
  /// The population standard deviation.
  std::vector<double> deviation() const;

  static void fields(auto& self, auto& visit) {
    visit(self.field, self.count, self.mean, self.spread);
  }
};

/// Adds `moments` to the entry of its field, which is made if there is none.
void pool(std::vector<Moments>& by_field, const Moments& moments);

}  // namespace lissom::store
