#pragma once

#include <algorithm>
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

/// Statistics of a shared field are taken over blocks of this many rows, which no two ranks split.
inline constexpr Index share_block = 1024;

/// Where each rank's rows of a shared field begin, and the last ones end: ranks + 1 offsets, each a
/// multiple of `share_block` or the total. A small field leaves some ranks without rows.
inline std::vector<Index> row_shares(Index rows, int ranks) {
  const Index blocks = (rows + share_block - 1) / share_block;
  std::vector<Index> offsets(ranks + 1);
  for (int r = 0; r <= ranks; ++r) {
    offsets[r] = std::min(rows, (blocks * r + ranks - 1) / ranks * share_block);
  }
  return offsets;
}

/// Where a job hands in what it computed. Names of fields and constants are "<set>/<name>".
/// When ranks share a case, all of them make the same calls, and those of rank 0 are stored,
/// except that `field_share` stores every rank's.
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
  /// Collective. A field whose count never changes, of which this rank hands in its rows of
  /// `row_shares(total_rows, ranks)`. Without rows, `mine` still gives their type and shape.
  virtual void field_share(std::string_view name, std::string_view unit, const ArrayView& mine,
                           Index total_rows) = 0;
  virtual void series(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  virtual void constant(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  /// Adds a row to history/<name>.
  virtual void history(std::string_view name, std::string_view unit, const ArrayView& values) = 0;
  /// Stores an array once, at this path within the case.
  virtual void product(std::string_view path, std::string_view unit, const ArrayView& values) = 0;
  virtual void metric(std::string_view name, double value) = 0;
  virtual void count(std::string_view name, Index value) = 0;

  /// Tells the user of something that only the run itself could show.
  virtual void warn(std::string_view message) = 0;
};

}  // namespace lissom
