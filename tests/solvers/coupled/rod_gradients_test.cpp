#include <gtest/gtest.h>

#include "solvers/coupled/checks.hpp"

namespace lissom::coupled::test {
namespace {

struct Sort {
  bool closed = false;
  bool inextensible = false;
  bool plastic = false;
};

/// A curved, uneven, elliptical rod with a turning clamp, a gripper that lets go, and loads.
Episode shaken(const Sort& sort, int variant = 0) {
  Section section = round_section(0.004, 2e6 * (1 + 0.1 * variant), 900);
  section.bend_2 *= 1.7;
  section.damping = 3;
  section.twist_damping = 5;
  section.yield = 2;
  section.creep = sort.plastic ? 80 : 0;
  const auto curve = [&](double s) {
    const double angle = (sort.closed ? 2 * pi : 3) * (s + 0.03 * std::sin(2 * pi * s));
    return Vector{0.1 * std::cos(angle), 0.1 * std::sin(angle), 0.01 * std::sin(2 * angle)};
  };
  rod::RodShape shape = shape_along(curve, 13, 0.004, section, sort.closed);
  shape.inextensible = sort.inextensible;
  shape.directors = rod::transported_directors(shape.points, sort.closed, {0, 0, 1}, 4);

  Episode episode{.model = {}, .dt = 1e-4 / (1 + 0.05 * variant), .stride = 50, .controls = {}};
  Model& model = episode.model;
  model.gravity = {0, 0, -9.81};
  rod::add_rod(model.rods, shape);
  model.rods.point_masses[9] = 2e-3;
  std::vector<Control> controls{hold(model, 0, true), hold(model, 4 + variant % 3),
                                load(model, 11, {0.02, 0, 0.01}, {1e-4, 2e-4, -1e-4})};
  for (int interval = 0; interval < 4; ++interval) {
    controls[0].spin = {3.0 - interval, 5, 2};
    controls[0].position.z += 1e-3;
    controls[1].position += Vector{-1e-3, -5e-4, 1e-3};
    controls[1].grip = interval < 3 ? 1 : 0;
    episode.controls.push_back(controls);
  }
  return episode;
}

class RodGradients : public testing::TestWithParam<Sort> {};

TEST_P(RodGradients, AgreeWithDualNumbers) { expect_exact_gradients(shaken(GetParam())); }

TEST_P(RodGradients, HaveTheSameBitsAnywhere) {
  std::vector<Episode> episodes;
  for (int variant = 0; variant < 5; ++variant) {
    episodes.push_back(shaken(GetParam(), variant));
    episodes.back().stride = 5;
  }
  expect_same_bits(episodes, Precision::float32);
  expect_same_bits(episodes, Precision::float64);
}

INSTANTIATE_TEST_SUITE_P(Sorts, RodGradients,
                         testing::Values(Sort{}, Sort{.plastic = true}, Sort{.closed = true},
                                         Sort{.inextensible = true},
                                         Sort{.closed = true, .inextensible = true}));

}  // namespace
}  // namespace lissom::coupled::test
