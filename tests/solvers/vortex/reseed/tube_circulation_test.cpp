#include "solvers/vortex/tube_circulation.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "solvers/vortex/scenes.hpp"

namespace lissom::vortex {
namespace {

/// 100 lines along z within a square of side 0.1, each cut into pieces.
std::vector<Segment> bundle(const Vec& at, double circulation, int pieces) {
  std::vector<Segment> segments;
  for (int line = 0; line < 100; ++line) {
    const std::div_t place = std::div(line, 10);
    const Vec foot = at + Vec{0.01 * place.quot, 0.01 * place.rem, 0};
    const Vec up{0, 0, 4.0 / pieces};
    for (int k = 0; k < pieces; ++k) {
      segments.push_back({foot + k * up, foot + (k + 1) * up, circulation / 100});
    }
  }
  return segments;
}

TEST(TubeCirculation, OfOneLineIsItsOwn) {
  EXPECT_EQ(tube_circulation({}, 0.1), 0);
  for (const double core : {0.001, 0.1, 10.0}) {
    EXPECT_EQ(tube_circulation(ring({}, {1, 2, 3}, 1, -2.5, 200), core), 2.5);
  }
}

// The lines lie within 0.07 of the bundle's axis, where chords of the ball are 1.5% short.
TEST(TubeCirculation, OfABundleIsItsTotalHoweverItIsCut) {
  for (const int pieces : {1, 7, 200}) {
    EXPECT_NEAR(tube_circulation(bundle({}, 3, pieces), 0.1), 3, 0.05) << pieces;
  }
}

TEST(TubeCirculation, IsNotCancelledByAnOpposedNeighbour) {
  std::vector<Segment> pair = bundle({}, 3, 40);
  append(pair, bundle({0.2, 0, 0}, -3, 40));
  EXPECT_NEAR(tube_circulation(pair, 0.1), 3, 0.05);
}

TEST(TubeCirculation, FindsASmallBundleInALargeCloud) {
  std::vector<Segment> cloud = tangle(50'000, 0).segments;
  for (Segment& s : cloud) s = {50 * s.start, 50 * s.end, s.circulation / 10};
  append(cloud, bundle({70, 0, 0}, 3, 10));
  EXPECT_NEAR(tube_circulation(cloud, 0.1), 3, 0.05);
}

}  // namespace
}  // namespace lissom::vortex
