#include <gtest/gtest.h>

#include "solvers/coupled/checks.hpp"

namespace lissom::coupled::test {
namespace {

struct Sort {
  bool closed = false;
  bool inextensible = false;
  bool plastic = false;
  bool plain = false;
};

/// A curved, uneven, elliptical rod with a turning clamp, a gripper that lets go, and loads.
Episode shaken(const Sort& sort, int variant = 0) {
  Section section = round_section(0.004, 2e6 * (1 + 0.1 * variant), 900);
  section.bend_2 *= sort.plain ? 1 : 1.7;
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

TEST(PlainHinges, MoveAsGeneralOnesDo) {
  Episode episode = shaken({.plain = true});
  const auto last_positions = [&] {
    return Lone(episode.model, episode.dt).advance(episode.controls.back(), 500).rods.positions;
  };
  const std::string key = batch_key(episode.model);
  const std::vector<Vector> plain = last_positions();
  episode.model.rods.general_hinges = true;
  ASSERT_NE(batch_key(episode.model), key);
  const std::vector<Vector> general = last_positions();
  // Each of the 500 steps rounds positions by 1e-17 m, and velocities carry that on.
  for (std::size_t v = 0; v < plain.size(); ++v) EXPECT_LT(norm(plain[v] - general[v]), 1e-12);
}

TEST_P(RodGradients, AgreeWithFiniteDifferences) {
  const Episode episode = shaken(GetParam());
  const auto tip_height = [&](const Episode& changed) {
    Lone run(changed.model, changed.dt);
    for (const auto& controls : changed.controls) run.advance(controls, changed.stride);
    return run->state(0).rods.positions[12].z;
  };
  const auto slope = [&](double step, const std::function<double&(Episode&)>& number) {
    Episode above = episode;
    Episode below = episode;
    number(above) += step;
    number(below) -= step;
    return (tip_height(above) - tip_height(below)) / (2 * step);
  };

  Lone run(episode.model, episode.dt);
  run->record(200);
  State seed = run->adjoint(0);
  seed.rods.positions[12].z = 1;
  for (const auto& controls : episode.controls) run.advance(controls, episode.stride);
  run->add_adjoint(0, seed);
  for (int k = 0; k < 2; ++k) run->retreat();
  const Control by_control = run->retreat()[0][1];
  run->retreat();
  const State by_state = run->adjoint(0);
  const Section by_section = run->finish()[0].sections[10];
  EXPECT_EQ(run->state(0).rods.positions, episode.model.rods.start.positions);

  EXPECT_NEAR(slope(1e-8, [](Episode& e) -> double& { return e.controls[1][1].position.x; }) /
                  by_control.position.x,
              1, 1e-5);
  EXPECT_NEAR(
      slope(1e-8, [](Episode& e) -> double& { return e.model.rods.start.positions[10].y; }) /
          by_state.rods.positions[10].y,
      1, 1e-5);
  EXPECT_NEAR(slope(1e-9, [](Episode& e) -> double& { return e.model.rods.sections[10].twist; }) /
                  by_section.twist,
              1, 1e-5);
  EXPECT_NEAR(slope(1e-7, [](Episode& e) -> double& { return e.model.rods.sections[10].mass; }) /
                  by_section.mass,
              1, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Sorts, RodGradients,
                         testing::Values(Sort{}, Sort{.plain = true}, Sort{.plastic = true},
                                         Sort{.closed = true}, Sort{.inextensible = true},
                                         Sort{.closed = true, .inextensible = true}));

}  // namespace
}  // namespace lissom::coupled::test
