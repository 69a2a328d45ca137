#include "store/moments.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace lissom::store {

template <class T>
Moments Moments::of(const T* values, Index rows, Index components) {
  Moments result;
  result.count = rows;
  for (Index c = 0; c < components; ++c) {
    double sum = 0;
    for (Index i = 0; i < rows; ++i) sum += values[i * components + c];
    const double mean = sum / static_cast<double>(std::max<Index>(rows, 1));
    double spread = 0;
    for (Index i = 0; i < rows; ++i) {
      const double distance = values[i * components + c] - mean;
      spread += distance * distance;
    }
    result.mean.push_back(mean);
    result.spread.push_back(spread);
  }
  return result;
}

template Moments Moments::of(const float*, Index, Index);
template Moments Moments::of(const double*, Index, Index);

void Moments::add(const Moments& other) {
  if (other.count == 0) return;
  expect(other.mean.size() == mean.size(), "a field keeps its number of components");
  const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
  for (std::size_t c = 0; c < mean.size(); ++c) {
    const double shift = other.mean[c] - mean[c];
    mean[c] += shift * share;
    spread[c] += other.spread[c] + shift * shift * static_cast<double>(count) * share;
  }
  count += other.count;
}

std::vector<double> Moments::deviation() const {
  std::vector<double> result = spread;
  for (double& value : result) {
    value = std::sqrt(value / static_cast<double>(std::max<Index>(count, 1)));
  }
  return result;
}

void pool(std::vector<Moments>& by_field, const Moments& moments) {
  const auto known = std::ranges::find(by_field, moments.field, &Moments::field);
  if (known == by_field.end()) {
    by_field.push_back(moments);
  } else {
    known->add(moments);
  }
}

}  // namespace lissom::store
