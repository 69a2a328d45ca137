#pragma once

#include <string_view>
#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"
#include "store/array.hpp"

namespace lissom {

/// Numbers in host memory, borrowed for one call.
struct ArrayView {
  store::Scalar scalar = store::Scalar::float64;
  store::Shape shape;
  const void* data = nullptr;
};

template <class T>
ArrayView view_of(const std::vector<T>& values) {
  return {store::scalar_of<T>(), {std::ssize(values)}, values.data()};
}

template <class T>
ArrayView view_of(const std::vector<Vec3<T>>& values) {
  static_assert(sizeof(Vec3<T>) == 3 * sizeof(T));
  return {store::scalar_of<T>(), {std::ssize(values), 3}, values.data()};
}

template <class T>
ArrayView view_of(const Vec3<T>& value) {
  return {store::scalar_of<T>(), {3}, &value};
}

inline ArrayView view_of(const double& value) { return {store::Scalar::float64, {}, &value}; }

/// Where a job hands in what it computed. Names of fields and constants are "<set>/<name>".
/// When ranks share a case, all of them make the same calls, and those of rank 0 are stored.
class Report {
 public:
  Report() = default;
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  virtual ~Report() = default;

  /// Whether the user asked for a field, so that a costly one need not be computed.
  virtual bool wants(std::string_view field) const = 0;

  /// Every frame brings the same fields and series, in the same order.
  virtual void field(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  virtual void series(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  virtual void constant(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  virtual void metric(std::string_view name, double value) = 0;
  virtual void count(std::string_view name, Index value) = 0;
};

}  // namespace lissom
