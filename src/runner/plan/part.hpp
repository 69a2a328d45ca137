#pragma once

#include <numeric>
#include <string>

#include "base/index.hpp"

namespace lissom::runner {

/// One share of an experiment. Shares interleave, so they cost alike and survive more samples.
struct Part {
  Index index = 0;
  Index count = 1;

  bool owns(Index case_number) const { return case_number % count == index; }
  bool overlaps(const Part& other) const {
    return (index - other.index) % std::gcd(count, other.count) == 0;
  }
  std::string text() const { return std::to_string(index) + '/' + std::to_string(count); }
};

}  // namespace lissom::runner
