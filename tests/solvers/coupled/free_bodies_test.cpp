// Free bodies: alone, on the floor, against each other and against rods.

#include <gtest/gtest.h>

#include "solvers/coupled/bodies.hpp"
#include "solvers/rigid/inertia.hpp"
#include "solvers/rigid/layout.hpp"

namespace lissom::coupled::test {
namespace {

using Pose = geometry::Pose<double>;

Model on_floor(const std::vector<BodyShape>& bodies, double slope = 0) {
  Model model;
  model.gravity = gravity_on(slope);
  model.rigid = rigid::make_model(floor_with(0.5, 0.5), bodies, 0);
  return model;
}

double distance(const Pose& a, const Pose& b, double arm) {
  return std::max(norm(a.to_world({arm, 0, 0}) - b.to_world({arm, 0, 0})),
                  norm(a.to_world({0, 0, arm}) - b.to_world({0, 0, arm})));
}

TEST(FreeBodies, TheFieldsWithoutBranchesAreThoseOfTheGeometry) {
  const Vector center{0.1, -0.2, 0.3};
  const Vector axis{0.36, 0.48, 0.8};
  for (const geometry::Shape& shape : std::vector<geometry::Shape>{
           Sphere{center, 0.4}, Box{center, {0.5, 0.8, 0.3}}, Cylinder{center, axis, 0.4, 0.5},
           Cone{center, axis, 0.4, 0.7}, Cone{center, axis, 0.6, 0.3},
           Torus{center, axis, 0.35, 0.15}, mesh_of(Box{center, {0.9, 1, 1}}, 12)}) {
    SCOPED_TRACE(shape.index());
    const rigid::Model model = rigid::make_model({}, std::vector{fixed_body(shape, 0)}, 0.1);
    const rigid::Solid<double> solid = rigid::solid_of(model.bodies[0]);
    const rigid::Grid* const grid = model.bodies[0].grid.get();
    rigid::BodyRecord<double> body{};
    body.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int k = 1; k <= 500; ++k) {
      const Vector point = 0.6 * Vector{std::sin(k), std::sin(2.3 * k), std::cos(5.1 * k)};
      const auto [x, y, z] = vec_cast<int>(model.bodies[0].field.counts);
      const auto found =
          grid == nullptr
              ? to_primitive(body, solid, point)
              : to_mesh(body, solid,
                        cell_at(body, solid, point, {0, x, y, z}, grid->samples.data()), point);
      const auto expected = model.bodies[0].distance(point);
      ASSERT_NEAR(found.value, expected.value, 1e-12);
      ASSERT_NEAR(norm(found.normal - expected.normal), 0, 1e-10);
    }
  }
}

TEST(FreeBodies, AMeshHasTheInertiaOfItsPrimitive) {
  const Vector axis{0.36, 0.48, 0.8};
  for (const geometry::Shape& shape : std::vector<geometry::Shape>{
           Sphere{{1, 2, 3}, 1}, Box{{1, 2, 3}, {1, 2, 3}}, Cylinder{{1, 2, 3}, axis, 1, 3},
           Cone{{1, 2, 3}, axis, 1, 3}, Torus{{}, axis, 1, 0.4}}) {
    const Vector along{1, -2, 0.7};
    const Vector exact = rigid::inertia_of(shape) * along;
    // The facets lie inside the surface.
    EXPECT_LT(norm(rigid::inertia_of(mesh_of(shape, 5000)) * along - exact), 5e-3 * norm(exact));
  }
  // A cone has 3 r^2 / 10 about its axis, and 3 r^2 / 20 + 3 h^2 / 80 across it.
  const Symmetric<double> cone = rigid::inertia_of(cone_of(1, 2, 1000));
  EXPECT_NEAR(cone.zz, 0.3, 1e-5);
  EXPECT_NEAR(cone.xx, 0.15 + 0.15, 1e-5);
}

TEST(FreeBodies, ASymmetricTopPrecessesAtEulersRate) {
  // Its axis circles the angular momentum at the rate L / I, with I the inertia across the axis.
  const double across = 0.1 * 0.1 / 4 + 0.05 * 0.05 / 12;
  const Vector rate{3, 0, 10 * (0.1 * 0.1 / 2) / across};
  Model model;
  model.rigid = rigid::make_model(
      {}, std::vector{free_body(Cylinder{{}, {0, 0, 1}, 0.1, 0.05}, 0, {}, {3, 0, 10})}, 0);
  const auto error = [&](int steps) {
    const Pose pose = Lone(model, 1.0 / steps).advance({}, steps).rigid.bodies[0];
    return norm(pose.rotation.z - geometry::rotation_by(rate).z);
  };
  // The midpoint rule errs by about a^3 / 12 in a step that turns by a.
  EXPECT_LT(error(2000), 2000 * std::pow(norm(rate) / 2000, 3) / 12);
  EXPECT_NEAR(std::log2(error(1000) / error(2000)), 2, 0.1);
}

TEST(FreeBodies, ATumblingBoxTurnsOverAndKeepsItsAngularMomentumAndEnergy) {
  Model model;
  model.rigid = rigid::make_model(
      {}, std::vector{free_body(Box{{}, {0.05, 0.1, 0.2}}, 0, {}, {0.1, 10, 0.1})}, 0);
  const rigid::Measures start = rigid::measure(model.rigid, model.rigid.start, {});
  for (const Precision precision : {Precision::float64, Precision::float32}) {
    const bool is_double = precision == Precision::float64;
    Lone lone(model, 2e-4, precision);
    double lowest = 1;
    for (int spell = 0; spell < 20; ++spell) {
      const rigid::State state = lone.advance({}, 1000).rigid;
      const rigid::Measures now = rigid::measure(model.rigid, state, {});
      EXPECT_LT(norm(now.angular_momentum - start.angular_momentum),
                (is_double ? 1e-12 : 1e-4) * norm(start.angular_momentum));
      EXPECT_NEAR(now.kinetic_energy / start.kinetic_energy, 1, is_double ? 1e-6 : 2e-4);
      lowest = std::min(lowest, state.bodies[0].rotation.y.y);
    }
    EXPECT_LT(lowest, -0.99);
  }
}

TEST(FreeBodies, DampingIsExponential) {
  std::vector ball{free_body(Sphere{}, 0, {1, 0, 0}, {0, 2, 0})};
  ball[0].material.damping = 2;
  ball[0].material.spin_damping = 3;
  Model model;
  model.rigid = rigid::make_model({}, ball, 0);
  const Pose pose = Lone(model, 1e-3).advance({}, 1000).rigid.bodies[0];
  EXPECT_NEAR(pose.velocity.x, std::exp(-2), 1e-10);
  EXPECT_NEAR(pose.spin.y, 2 * std::exp(-3), 1e-10);
}

TEST(FreeBodies, ASlidingBallRollsOnAtFiveSevenths) {
  const Model model = on_floor({free_body(Sphere{{0, 0, 0.02}, 0.02}, 0.5, {0.6, 0.8, 0})});
  const Pose pose = Lone(model, 2e-4).advance({}, 1000).rigid.bodies[0];
  EXPECT_NEAR(norm(pose.velocity - 5.0 / 7 * Vector{0.6, 0.8, 0}), 0, 1e-10);
  EXPECT_NEAR(norm(pose.spin), 5.0 / 7 / 0.02, 1e-8);
}

TEST(FreeBodies, RoundBodiesRollDownASlopeAtTheirRates) {
  const auto rate_of = [](const geometry::Shape& shape) {
    const Model model = on_floor({free_body(shape, 0.5)}, 0.1);
    return Lone(model, 2e-4).advance({}, 2500).rigid.bodies[0].velocity.x / 0.5 / model.gravity.x;
  };
  EXPECT_NEAR(rate_of(Sphere{{0, 0, 0.03}, 0.03}), 5.0 / 7, 1e-9);
  EXPECT_NEAR(rate_of(Cylinder{{0, 0, 0.03}, {0, 1, 0}, 0.03, 0.05}), 2.0 / 3, 1e-3);
  const double inertia = (0.025 * 0.025 + 0.75 * 0.005 * 0.005) / (0.03 * 0.03);
  EXPECT_NEAR(rate_of(Torus{{0, 0, 0.03}, {0, 1, 0}, 0.025, 0.005}), 1 / (1 + inertia), 1e-3);
}

const Box cube{{0, 0, 0.04}, {0.08, 0.08, 0.08}};

TEST(FreeBodies, ACubeSticksAndSlidesAtCoulombsThreshold) {
  for (const geometry::Shape& shape : std::vector<geometry::Shape>{cube, mesh_of(cube, 12)}) {
    const auto after = [&](double slope) {
      Model model = on_floor({free_body(shape, 0.5)}, slope);
      model.rigid.bodies[0].material.kinetic_friction = 0.32;
      return Lone(model, 2e-4).advance({}, 1000).rigid.bodies[0];
    };
    EXPECT_LT(after(0.48).position.x, 1e-5);
    const double speed = 0.2 * g * (0.52 - 0.4) / std::hypot(1, 0.52);
    // The first steps have the friction at rest.
    EXPECT_NEAR(after(0.52).velocity.x, speed, 0.03 * speed);
  }
}

TEST(FreeBodies, StacksStandWithoutCreeping) {
  const Box upper{{0, 0, 0.12}, cube.size};
  const Cylinder drum{{0, 0, 0.025}, {0, 0, 1}, 0.05, 0.05};
  const std::vector<std::vector<geometry::Shape>> stacks{
      {cube, upper},
      {cube, Box{{0.02, 0.01, 0.12}, cube.size}, Box{{0.01, 0.02, 0.18}, {0.04, 0.04, 0.04}}},
      {drum, Cylinder{{0, 0, 0.075}, {0, 0, 1}, 0.05, 0.05}},
      {mesh_of(cube, 12), mesh_of(upper, 12)},
      {Box{{0, 0, 0.01}, {0.3, 0.02, 0.02}}, Box{{0.013, 0, 0.03}, {0.02, 0.3, 0.02}}},
      {cube, Torus{{0, 0, 0.088}, {0, 0, 1}, 0.03, 0.008}}};
  for (std::size_t k = 0; k < stacks.size(); ++k) {
    SCOPED_TRACE(k);
    std::vector<BodyShape> bodies;
    for (const geometry::Shape& shape : stacks[k]) bodies.push_back(free_body(shape, 0.5));
    const Model model = on_floor(bodies, 0.05);
    Lone lone(model, 2e-4);
    const Pose settled = lone.advance({}, 1500).rigid.bodies.back();
    const Pose later = lone.advance({}, 1500).rigid.bodies.back();
    EXPECT_LT(distance(settled, model.rigid.start.bodies.back(), 0.04), 1e-6);
    EXPECT_LT(distance(later, settled, 0.04), 1e-12);
  }
}

TEST(FreeBodies, ADroppedCubeComesToRestOnAFace) {
  const Model model = on_floor({free_body(Box{{0, 0, 0.15}, cube.size}, 0.5, {}, {4, 3, 1})});
  const Pose pose = Lone(model, 2e-4, Precision::float32).advance({}, 5000).rigid.bodies[0];
  EXPECT_NEAR(pose.position.z, 0.04, 1e-4);
  EXPECT_LT(norm(pose.velocity), 1e-3);
}

TEST(FreeBodies, ABallKnocksACubeAlongATable) {
  // They leave together, and the ball has no friction.
  std::vector bodies{fixed_body(Box{{0, 0, -0.1}, {0.8, 1.9, 0.2}}, 0.3),
                     free_body(Box{{0, 0, 0.02}, {0.08, 0.08, 0.04}}, 0.3),
                     free_body(Sphere{{0, -0.1, 0.02}, 0.02}, 0, {0, 2, 0})};
  bodies[1].material.mass = 0.03;
  bodies[2].material.mass = 0.01;
  Model model;
  model.gravity = {0, 0, -g};
  model.rigid = rigid::make_model({}, bodies, 0);
  const Pose pose = Lone(model, 1e-4).advance({}, 3000).rigid.bodies[1];
  const double way = 0.5 * 0.5 / (2 * 0.3 * g * 0.75);
  EXPECT_NEAR(pose.position.y, way, 0.005 * way);
}

/// Of rods and bodies together, before and after all have met.
void expect_momentum_kept(const Model& model) {
  const auto sums = [&](const State& state) {
    const rod::Measures rods = rod::measure(model.rods, state.rods, {});
    rigid::Measures all = rigid::measure(model.rigid, state.rigid, {});
    all.momentum += rods.momentum;
    all.angular_momentum += rods.angular_momentum;
    all.kinetic_energy += rods.kinetic_energy + rods.elastic_energy();
    return all;
  };
  const State last = Lone(model, 1e-4).advance({}, 600);
  const rigid::Measures before = sums(model.start());
  const rigid::Measures after = sums(last);
  EXPECT_LT(norm(after.momentum - before.momentum), 1e-12 * norm(before.momentum));
  EXPECT_LT(norm(after.angular_momentum - before.angular_momentum),
            1e-12 * norm(before.angular_momentum));
  EXPECT_LT(after.kinetic_energy, 0.99 * before.kinetic_energy);
  EXPECT_GT(norm(last.rigid.bodies[0].spin - model.rigid.start.bodies[0].spin), 0.1);
}

TEST(FreeBodies, CollisionsKeepMomentumAndAngularMomentum) {
  const Vector place{0.01, 0.02, 0.005};
  const Vector axis{0.6, 0, 0.8};
  for (const geometry::Shape& shape : std::vector<geometry::Shape>{
           Sphere{place, 0.02}, Box{place, {0.03, 0.04, 0.05}}, Cylinder{place, axis, 0.02, 0.03},
           Cone{place, axis, 0.025, 0.04}, Torus{place, axis, 0.02, 0.005},
           mesh_of(Sphere{place, 0.02}, 80)}) {
    SCOPED_TRACE(shape.index());
    std::vector bodies{free_body(shape, 0.5, {0.1, 1, 0}, {3, -2, 5})};
    bodies[0].cells = 24;
    Model with_rod;
    // The spin of edges that bend keeps angular momentum only to the order of the step.
    const Section string{.stretch = 50, .mass = 0.1, .inertia = 1};
    rod::add_rod(with_rod.rods,
                 straight({-0.1, 0.06, 0}, {0.1, 0.06, 0}, 10, 0.004, rough(string, 0.5, 0.4)));
    with_rod.rigid = rigid::make_model({}, bodies, 0.004);
    expect_momentum_kept(with_rod);

    bodies.push_back(free_body(Box{{0.02, 0.08, 0}, {0.05, 0.03, 0.04}}, 0.5, {}, {0, 4, 1}));
    Model with_box;
    with_box.rigid = rigid::make_model({}, bodies, 0);
    expect_momentum_kept(with_box);
  }
}

TEST(FreeBodies, ARopeCarriesARing) {
  Model model;
  model.gravity = {0, 0, -g};
  Section section = rough(round_section(0.005, 1e5, 1000), 0.6, 0.6);
  section.stretch = 30;
  section.damping = 20;
  rod::add_rod(model.rods, straight({-0.1, 0, 0}, {0.1, 0, 0}, 10, 0.005, section));
  std::vector ring{free_body(Torus{{0, 0, -0.028}, {1, 0, 0}, 0.04, 0.007}, 0.6)};
  ring[0].material.damping = 20;
  model.rigid = rigid::make_model({}, ring, 0.005);
  const std::vector controls{hold(model, 0), hold(model, 10)};
  const State state = Lone(model, 2e-4).advance(controls, 6000);
  const rod::Measures rods = rod::measure(model.rods, state.rods, {});
  const double weight = g * (model.rigid.bodies[0].material.mass + 0.18 * section.mass);
  EXPECT_NEAR(-rods.forces[0].z - rods.forces[10].z, weight, 2e-3 * weight);
}

}  // namespace
}  // namespace lissom::coupled::test
