// Rods on the floor, and against fixed and driven bodies.

#include <gtest/gtest.h>

#include "solvers/coupled/bodies.hpp"

namespace lissom::coupled::test {
namespace {

double depth_of(const Model& model, const State& state) {
  return rigid::deepest_overlap(model.rigid, state.rigid, model.rods, state.rods).depth;
}

/// How a rod on a slope moves in the second of two spells of 0.1 s: its way and its acceleration.
std::pair<double, double> on_slope(double slope, bool on_box, Precision precision) {
  Model model;
  model.gravity = gravity_on(slope);
  rod::add_rod(model.rods, straight({0, 0.5, 0.501}, {0.03, 0.54, 0.501}, 5, 1e-3,
                                    rough(round_section(1e-3, 1e6, 1000), 0.8, 0.45)));
  rigid::Floor floor = floor_with(0.2, 0.2);
  floor.height = 0.5;
  const std::vector table{fixed_body(Box{{0, 0.5, 0.25}, {1, 1, 0.5}}, 0.2)};
  model.rigid = on_box ? rigid::make_model({}, table, 1e-3) : rigid::make_model(floor, {}, 1e-3);
  Lone lone(model, 1e-4, precision);
  const rod::State first = lone.advance({}, 1000).rods;
  const rod::State second = lone.advance({}, 1000).rods;
  const auto speed_in = [&](const rod::State& state) {
    return rod::measure(model.rods, state, {}).momentum.x / (0.05 * model.rods.sections[0].mass);
  };
  return {second.positions[2].x - first.positions[2].x, (speed_in(second) - speed_in(first)) / 0.1};
}

TEST(Obstacles, ARodSticksAndSlidesAtCoulombsThreshold) {
  // The geometric means are 0.4 at rest and 0.3 sliding.
  for (const bool on_box : {false, true}) {
    for (const Precision precision : {Precision::float64, Precision::float32}) {
      SCOPED_TRACE(testing::Message() << on_box << " " << (precision == Precision::float32));
      EXPECT_NEAR(on_slope(0.396, on_box, precision).first, 0, 1e-9);
      const double expected = g * (0.404 - 0.3) / std::hypot(1, 0.404);
      EXPECT_NEAR(on_slope(0.404, on_box, precision).second, expected,
                  (precision == Precision::float64 ? 1e-9 : 2e-3) * expected);
    }
  }
}

struct Capstan {
  /// Of the middle of the rope in the last half second [m], and the most that it sank.
  double slip;
  double depth;
};

/// Half a turn round a post of radius 0.1, with 0.1 N on one end, and loads that rise over 0.5 s.
Capstan capstan(const geometry::Shape& post, double ratio, bool inextensible) {
  constexpr double radius = 0.01;
  constexpr double wrap = 0.1 + radius;
  constexpr double tail = 8 * pi * wrap / 41;
  const auto curve = [&](double s) {
    const double along = s * (pi * wrap + 2 * tail) - tail;
    const double angle = std::clamp(along / wrap, 0.0, pi);
    return Vector{wrap * std::cos(angle), wrap * std::sin(angle) - std::abs(along - angle * wrap)};
  };
  const Section section{.stretch = 31.4, .mass = 0.05, .inertia = 1, .damping = 30};
  rod::RodShape shape = shape_along(curve, 57, radius, rough(section, 0.3, 0.3));
  shape.inextensible = inextensible;
  Model model;
  rod::add_rod(model.rods, shape);
  model.rigid = rigid::make_model({}, std::vector{fixed_body(post, 0.3)}, radius);
  std::vector<Control> loads{load(model, 0, {}), load(model, 57, {})};

  Lone lone(model, 2e-4);
  Capstan result{};
  for (int spell = 1; spell <= 30; ++spell) {
    loads[0].force.y = -0.1;
    loads[1].force.y = -0.1 * (1 + (ratio - 1) * std::min(1.0, spell / 10.0));
    const State state = lone.advance(loads, 250);
    if (spell == 20 || spell == 30) result.slip = -state.rods.positions[28].x - result.slip;
    result.depth = std::max(result.depth, depth_of(model, state));
  }
  return result;
}

void expect_capstan_law(const geometry::Shape& post, bool inextensible) {
  // exp(0.3 pi) = 2.566
  const Capstan held = capstan(post, 2.45, inextensible);
  const Capstan slipped = capstan(post, 2.70, inextensible);
  EXPECT_LT(std::abs(held.slip), 2e-5);
  EXPECT_GT(slipped.slip, 2e-3);
  EXPECT_LT(std::max(held.depth, slipped.depth), 5e-4);
}

const Cylinder post{.center = {}, .radius = 0.1, .height = 0.1};

TEST(Obstacles, AnElasticRopeObeysTheCapstanLaw) { expect_capstan_law(post, false); }
TEST(Obstacles, AnInextensibleRopeObeysTheCapstanLaw) { expect_capstan_law(post, true); }
TEST(Obstacles, AMeshServesAsACapstan) { expect_capstan_law(mesh_of(post, 1000), false); }

/// A stiff rod with edges of 10 cm, across a thin bar that lies between two of its vertices.
Model across(const geometry::Shape& bar) {
  Model model;
  Section section = round_section(0.002, 1e9, 1000);
  section.stretch /= 100;
  rod::add_rod(model.rods, straight({-0.15, 0, 0.01}, {0.15, 0, 0.01}, 3, 0.002, section));
  model.rigid = rigid::make_model({}, std::vector{fixed_body(bar, 0)}, 0.002);
  return model;
}

TEST(Obstacles, NothingThinSlipsBetweenTwoVertices) {
  const Cylinder wire{{0.013, 0, 0}, {0, 1, 0}, 0.002, 0.04};
  for (const geometry::Shape& bar :
       std::vector<geometry::Shape>{wire, mesh_of(wire, 400), Box{{0.013, 0, 0}, {0.001, 1, 0.004}},
                                    Torus{{0.013, 0, 0.02}, {1, 0, 0}, 0.02, 0.002}}) {
    SCOPED_TRACE(bar.index());
    Model model = across(bar);
    model.rods.start.velocities.assign(4, {0, 0, -0.5});
    const State state = Lone(model, 1e-4).advance({}, 400);
    const Vector from = state.rods.positions[1];
    const Vector along = state.rods.positions[2] - from;
    // Left alone it would be 1 cm below the bar's middle.
    EXPECT_GT(from.z + along.z * (0.013 - from.x) / along.x, 0.0037);
  }
}

TEST(Obstacles, AnEdgeSlidesOverAThinPostWithoutBumps) {
  const std::vector posts{fixed_body(Cylinder{{-0.06, 0, 0.006}, {0, 1, 0}, 0.002, 0.04}, 0),
                          fixed_body(Cylinder{{0.09, 0, 0.006}, {0, 1, 0}, 0.002, 0.04}, 0)};
  Model model = across(posts[0].shape);
  model.rigid = rigid::make_model({}, posts, 0.002);
  model.gravity = {0, 0, -g};
  for (Section& section : model.rods.sections) section.bend_1 = section.bend_2 = 1;
  model.rods.start.velocities.assign(4, {0.1, 0, 0});
  const State state = Lone(model, 1e-4).advance({}, 3000);
  EXPECT_NEAR(state.rods.positions[1].x, -0.05 + 0.03, 3e-4);
}

TEST(Obstacles, ADrivenTableFollowsItsControlAndCarriesARod) {
  Model model;
  model.gravity = {0, 0, -g};
  rod::add_rod(model.rods, straight({0.05, 0, 0.002}, {0.1, 0, 0.002}, 4, 0.002,
                                    rough(round_section(0.002, 1e6, 1000), 1, 1)));
  std::vector table{fixed_body(Cylinder{{0, 0, -0.01}, {0, 0, 1}, 0.3, 0.02}, 1)};
  table[0].freedom = Freedom::driven;
  table[0].pivot = Vector{};
  model.rigid = rigid::make_model({}, table, 0.002);
  Control control;
  control.position = {0, 0, 0.01};
  control.spin = {0, 0, 0.5};
  const State state = Lone(model, 2e-4).advance({control}, 5000);
  const geometry::Pose<double>& pose = state.rigid.bodies[0];
  EXPECT_NEAR(norm(pose.to_world({1, 0, 0}) - Vector{std::cos(0.5), std::sin(0.5), 0.01}), 0,
              1e-12);
  // It slips by less than v^2 / (2 g) = 0.13 mm until it has the table's speed.
  EXPECT_LT(norm(state.rods.positions[4] - pose.to_world({0.1, 0, 0.002})), 1.3e-4);
}

TEST(Obstacles, AMeshConeHoldsALoopAtTheHeightWhereItFits) {
  Model model;
  model.gravity = {0, 0, -g};
  Section section = round_section(0.01, 1e4, 300);
  section.damping = 20;
  const auto circle = [](double s) {
    return Vector{0.125 * std::cos(2 * pi * s), 0.125 * std::sin(2 * pi * s), 0.18};
  };
  rod::RodShape loop = shape_along(circle, 40, 0.01, section, true);
  loop.inextensible = true;
  rod::add_rod(model.rods, loop);
  model.rigid = rigid::make_model({}, std::vector{fixed_body(cone_of(0.25, 0.3, 128), 0)}, 0.01);
  const State state = Lone(model, 2e-4, Precision::float32).advance({}, 1500);
  // The middles of the edges touch it.
  const double inner = 0.125 * std::cos(pi / 40);
  for (const Vector& position : state.rods.positions) {
    EXPECT_NEAR(position.z, 0.3 * (1 - inner / 0.25) + 0.01 * std::hypot(0.25, 0.3) / 0.25, 2e-4);
  }
}

TEST(Obstacles, AStartInsideIsNamedWithItsPlace) {
  EXPECT_EQ(rigid::overlap_at_start(across(Sphere{{0.05, 0, 0}, 0.008}).rigid, across(Box{}).rods),
            std::nullopt);
  Model model = across(Sphere{{0.025, 0, 0.01}, 0.008});
  EXPECT_EQ(rigid::overlap_at_start(model.rigid, model.rods),
            "rod 0 starts 0.01 m inside body 0, at [0.025, 0, 0.01]");
  model.rigid =
      rigid::make_model(floor_with(0, 0), std::vector{free_body(Sphere{{1, 2, 0.5}}, 0)}, 0);
  EXPECT_EQ(rigid::overlap_at_start(model.rigid, {}),
            "body 0 starts 0.5 m inside the floor, at [1, 2, 0.5]");
}

}  // namespace
}  // namespace lissom::coupled::test
