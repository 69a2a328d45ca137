#pragma once

// Arrays for a report, from one value for each item of a range.

#include <functional>
#include <ranges>
#include <type_traits>
#include <vector>

#include "exec/processor.hpp"
#include "job/report.hpp"

namespace lissom::scene {

/// Whole numbers become int64, and flags uint8.
template <class Range, class ValueOf = std::identity>
auto column(const Range& items, const ValueOf& value_of = {}) {
  using Value =
      std::decay_t<std::invoke_result_t<ValueOf, std::ranges::range_reference_t<const Range>>>;
  using Stored = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t,
                                    std::conditional_t<std::is_integral_v<Value>, Index, Value>>;
  std::vector<Stored> values;
  values.reserve(std::ranges::size(items));
  for (const auto& item : items) values.push_back(std::invoke(value_of, item));
  return values;
}

/// Of doubles or their vectors, in the precision of the case.
template <class T>
void report_field(Report& report, Precision precision, std::string_view name, std::string_view unit,
                  const std::vector<T>& values) {
  if (!report.wants(name)) return;
  if (precision == Precision::float64) {
    report.field(name, unit, view_of(values));
  } else if constexpr (std::is_same_v<T, double>) {
    report.field(name, unit, view_of(std::vector<float>(values.begin(), values.end())));
  } else {
    report.field(name, unit, view_of(column(values, vec_cast<float, double>)));
  }
}

}  // namespace lissom::scene
