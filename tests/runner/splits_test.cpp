#include "runner/plan/splits.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "runner/plan/part.hpp"

namespace lissom::runner {
namespace {

TEST(Splits, EveryLeadingPartIsWithinOneItemOfEachShare) {
  const std::vector<std::vector<double>> all_shares{
      {0.8, 0.1, 0.1}, {0.7, 0.15, 0.15}, {1}, {0, 0.5, 0.5}, {0.33, 0.01, 0.29, 0.07, 0.3}};
  for (const std::vector<double>& shares : all_shares) {
    std::vector<double> counts(shares.size());
    double items = 0;
    for (const int split : apportion(shares, 10'000)) {
      ++counts[split];
      ++items;
      // Below 1, so a share that is a whole number is met exactly.
      for (std::size_t k = 0; k < shares.size(); ++k) {
        ASSERT_LT(std::abs(counts[k] - shares[k] * items), 1 - 1e-9) << items;
      }
    }
  }
}

TEST(Splits, MoreSamplesMoveNoCase) {
  for (const bool by_case : {false, true}) {
    const std::vector<int> few = split_cases({0.6, 0.2, 0.2}, 7, 3, by_case, 5);
    const std::vector<int> many = split_cases({0.6, 0.2, 0.2}, 7, 40, by_case, 5);
    ASSERT_EQ(few.size(), 21);
    EXPECT_TRUE(std::equal(few.begin(), few.end(), many.begin()));
  }
}

TEST(Parts, OverlapExactlyWhenTheyOwnACommonCase) {
  std::vector<Part> parts;
  for (Index count = 1; count <= 8; ++count) {
    for (Index index = 0; index < count; ++index) parts.push_back({index, count});
  }
  for (const Part& a : parts) {
    for (const Part& b : parts) {
      bool common = false;
      for (Index n = 0; n < a.count * b.count; ++n) common = common || (a.owns(n) && b.owns(n));
      EXPECT_EQ(a.overlaps(b), common) << a.text() << " and " << b.text();
    }
  }
}

}  // namespace
}  // namespace lissom::runner
