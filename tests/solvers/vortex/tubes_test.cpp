#include "solvers/vortex/tubes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solvers/vortex/shapes.hpp"
#include "solvers/vortex/window.hpp"

namespace lissom::vortex {
namespace {

using geometry::Curve;
using Vec = Vec3<double>;
using std::numbers::pi;

Sources sources_from(const std::vector<Segment>& segments) {
  Sources sources;
  sources.reserve(segments.size());
  for (const auto& [start, end, circulation] : segments) {
    sources.push_back(make_source(start, end, circulation));
  }
  return sources;
}

Curve unit_circle() {
  std::vector<Vec> points;
  for (const Segment& side : ring({}, {0, 0, 1}, 1, 1, 1024)) points.push_back(side.start);
  return {points, true};
}

TEST(Filament, IsAChainThatClosesWithItsCurve) {
  const Curve curve({{0.1, 0, 0}, {1, 0.3, 0}, {0, 1, 0.7}}, true,
                    {.amplitude = {0, 0, 0.1}, .waves = 5, .phase = 1});
  const std::vector<Segment> chain = filament(curve, 2, 37);
  ASSERT_EQ(chain.size(), 37);
  for (std::size_t j = 0; j < chain.size(); ++j) {
    EXPECT_EQ(chain[j].end, chain[(j + 1) % chain.size()].start);
    EXPECT_EQ(chain[j].circulation, 2);
  }
}

TEST(ScatteredTube, CarriesItsCirculationThroughEverySectionOfAGaussianCore) {
  constexpr double radius = 0.1;
  const std::vector<Segment> cloud = scattered_tube(Curve({{0, 0, -3}, {0, 0, 3}}, false), 1.5,
                                                    40'000, {.radius = radius, .length = 0.05}, {});
  const double share = 1.5 * 6 / (40'000 * 0.05);
  for (const double height : {-2.9, -0.123, 0.0, 1.7}) {
    double total = 0;
    for (const Segment& s : cloud) {
      if (s.start.z < height && height <= s.end.z) total += s.circulation;
    }
    EXPECT_NEAR(total, 1.5, 2 * share);
  }
  for (const double r : {0.5 * radius, radius, 2 * radius}) {
    double inside = 0;
    for (const Segment& s : cloud) inside += std::hypot(s.start.x, s.start.y) < r ? 1 : 0;
    // Four deviations of a binomial share.
    EXPECT_NEAR(inside / 40'000, 1 - std::exp(-r * r / (radius * radius)), 0.01);
  }
}

TEST(ScatteredTube, HasTheImpulseOfAThickRing) {
  // Circulation times the mean area of its vortex lines, pi (R^2 + radius^2 / 2). Segments of one
  // length on both sides of the bend would give pi R^2, which is 4.5% less.
  double impulse = 0;
  for (const Segment& s :
       scattered_tube(unit_circle(), 1, 100'000, {.radius = 0.3, .length = 0.05}, {})) {
    impulse += s.circulation * cross(s.start, s.end).z / 2;
  }
  EXPECT_NEAR(impulse / pi, 1.045, 0.006);
}

TEST(ScatteredTube, DependsOnItsRandomKeyAlone) {
  const auto first_end = [](const RandomKey& key) {
    return scattered_tube(unit_circle(), 1, 3, {.radius = 0.1, .length = 0.1}, key).front().end;
  };
  EXPECT_EQ(first_end({.seed = 1}), first_end({.seed = 1}));
  EXPECT_NE(first_end({.seed = 1}), first_end({.seed = 2}));
  EXPECT_NE(first_end({.seed = 1}), first_end({.seed = 1, .stream = 1}));
}

TEST(Window, GivesTheSignedCirculationOfTheLinesThatPassThrough) {
  const Sources loop = sources_from(ring({}, {0, 0, 1}, 1, 2.5, 64));
  const std::vector<std::pair<Window, double>> cases{
      {{.corner = {0, 0, -1}, .a = {0, 0, 2}, .b = {2, 0, 0}}, 2.5},
      {{.corner = {0, 0, -1}, .a = {2, 0, 0}, .b = {0, 0, 2}}, -2.5},
      {{.corner = {-0.2, -0.3, -1}, .a = {0.5, 0.4, 2}, .b = {2, 0.5, 0}}, 2.5},
      {{.corner = {-2, 0, -1}, .a = {0, 0, 2}, .b = {4, 0, 0}}, 0},
      {{.corner = {0, 0, 1}, .a = {0, 0, 2}, .b = {2, 0, 0}}, 0}};
  for (const auto& [window, expected] : cases) {
    EXPECT_NEAR(crossing(window, loop, 0.01), expected, 1e-12);
    // The core's tail puts (core / distance)^2 of the vorticity beyond the rim.
    EXPECT_NEAR(rim_circulation(window, loop, 0.01, Kernel::rosenhead_moore), expected, 1e-3);
  }
}

TEST(Window, SeesTheCoreOfALineOnlyRoundItsRim) {
  // Round a square of half side h, a long line gives (4 / pi) q atan(q), q = h / sqrt(h^2 +
  // core^2).
  const Sources line = sources_from({{{0, 0, -1e3}, {0, 0, 1e3}, 1}});
  const Window square{.corner = {-0.2, -0.2, 0}, .a = {0.4, 0, 0}, .b = {0, 0.4, 0}};
  const double q = 0.2 / std::hypot(0.2, 0.1);
  EXPECT_NEAR(rim_circulation(square, line, 0.1, Kernel::rosenhead_moore),
              4 / pi * q * std::atan(q), 1e-4);
  EXPECT_NEAR(crossing(square, line, 0.1), 1, 1e-11);
}

TEST(Window, CountsParticlesAsTheSegmentsThatTheyReplace) {
  std::vector<Particle<double>> particles;
  for (const Segment& s : ring({}, {0, 0, 1}, 1, 1, 4096)) {
    particles.push_back({0.5 * (s.start + s.end), s.end - s.start});
  }
  const Window window{.corner = {0, 0, -1}, .a = {0, 0, 2}, .b = {2, 0, 0}};
  // 26 particles are within a core radius, give or take one.
  EXPECT_NEAR(crossing(window, sources_of(particles), 0.02), 1, 0.04);
  EXPECT_NEAR(rim_circulation(window, sources_of(particles), 0.02, Kernel::rosenhead_moore), 1,
              1e-3);
}

}  // namespace
}  // namespace lissom::vortex
