#include <algorithm>

#include "solvers/coupled/bodies.hpp"
#include "solvers/implicit_rod/run.hpp"
#include "solvers/rod_contact/pairs.hpp"

namespace lissom::coupled::test {
namespace {

constexpr double radius = 0.005;
constexpr Section rope{1e4, 1e-4, 1e-4, 1e-4, 0.1, 1e-6, 0, 0, 0.3, 0.25};

Model on_floor(const Vector& gravity, double height, const Section& section = rope,
               int edges = 20) {
  Model model = beam(edges, gravity, section);
  model.rigid.floor = {-radius - height, {0.3, 0.25}};
  return model;
}

constexpr Box cube{{}, {0.1, 0.1, 0.1}};

/// A soft rope 5 cm above a body of the cube's size.
Model rope_above(const geometry::Shape& shape, double rope_radius, int edges) {
  Section section = rough(round_section(rope_radius, 1e6, 1000), 0.5, 0.5);
  section.damping = 2;
  Model model = model_of(straight({-0.31, 0, 0.1}, {0.3, 0, 0.1}, edges, rope_radius, section),
                         {0, 0, -g}, false);
  const BodyShape body = fixed_body(shape, 0.5);
  model.rigid = rigid::make_model({}, {&body, 1}, rope_radius);
  return model;
}

/// Of the centre line from a primitive [m].
double least_distance(const Case& run, const geometry::Shape& shape) {
  const geometry::SolidField field = geometry::distance_field(shape, 3, 0, 0);
  double least = 1;
  for (int v = 1; v < std::ssize(run.state.rods.positions); ++v) {
    for (int k = 0; k <= 500; ++k) {
      least = std::min(least, field.at(run.at(v) + k / 500.0 * (run.at(v - 1) - run.at(v))).value);
    }
  }
  return least;
}

TEST(ImplicitContact, RopeDrapesOverAMesh) {
  const Model model = rope_above(mesh_of(cube, 12), 0.003, 40);
  Case dropped(model);
  dropped.step({}, 0.005, 200);
  Case settled(model);
  settled.settle({});
  for (const Case* run : {&dropped, &settled}) {
    // The splines round an edge by h^2 / 8r, which is 0.1 mm.
    EXPECT_NEAR(least_distance(*run, cube), 0.003 - 1e-4, 3e-5);
    EXPECT_LT(std::max(run->at(0).z, run->tip().z), -0.1);
  }
}

TEST(ImplicitContact, ThinRopeWedgesOnTheEdgesOfABox) {
  for (const int edges : {20, 33, 40}) {
    const Model model = rope_above(cube, 0.001, edges);
    Case run(model);
    run.step({}, 0.005, 200);
    EXPECT_NEAR(least_distance(run, cube), 0.001, 1e-5);
    EXPECT_LT(run.iterations, 15 * 200);
  }
}

TEST(ImplicitContact, EdgesDoNotRockOnFacets) {
  const Model model = rope_above(mesh_of(Sphere{{}, 0.05}, 300), 0.002, 40);
  Case run(model);
  run.step({}, 0.005, 140);
  EXPECT_LT(run.iterations, 12 * 140);
}

TEST(ImplicitContact, SpringSettlesFromAboveTheFloor) {
  constexpr double wire = 5e-4;
  for (const double height : {5e-4, 0.05}) {
    const auto helix = [&](double s) {
      return Vector{0.04 * s, 0.02 * std::cos(10 * pi * s),
                    0.02 * (1 + std::sin(10 * pi * s)) + wire + height};
    };
    rod::RodShape shape =
        shape_along(helix, 60, wire, rough(round_section(wire, 2e11, 7850), 0.3, 0.3));
    shape.rest = rod::bends_of(shape.points, shape.directors, false);
    Model model = model_of(shape, {0, 0, -g}, false);
    model.rigid.floor = floor_with(0.3, 0.3);
    Case run(model);
    run.settle({});
    // It lies on its side, and may have rolled.
    const auto [lowest, highest] = std::ranges::minmax(run.state.rods.positions, {}, &Vector::z);
    EXPECT_NEAR(lowest.z, wire, 2e-3 * wire);
    EXPECT_NEAR(highest.z, 0.04, 1.5e-3);
  }
}

TEST(ImplicitContact, RopeComesToRestOnTheFloor) {
  const Model model = on_floor({0, 0, -9.81}, 3);
  Case run(model);
  run.settle({});
  for (int v = 0; v <= 20; ++v) EXPECT_NEAR(run.at(v).z, -3, 1e-3 * radius);
}

TEST(ImplicitContact, DroppedRopeDoesNotBounce) {
  const Model model = on_floor({0, 0, -9.81}, 0.2);
  for (const double dt : {0.01, 0.0101, 0.0037}) {
    Case run(model);
    run.step({}, dt, static_cast<int>(0.22 / dt));
    for (int k = 0; k < 20; ++k) {
      run.step({}, dt);
      EXPECT_NEAR(run.tip().z, -0.2, 0.01 * radius);
    }
  }
}

TEST(ImplicitContact, LiftedBeamLeavesTheFloorWhereTheoryHasIt) {
  // A force F lifts a length 2 F / w, and its end by w l^4 / (24 EI).
  Model model = on_floor({0, 0, -1}, 0, unit_section, 100);
  const std::vector controls{load(model, 100, {0, 0, 0.35})};
  Case run(model);
  run.settle(controls);
  EXPECT_NEAR(run.tip().z / (std::pow(0.7, 4) / 24), 1, 3e-3);
}

TEST(ImplicitContact, RopeSticksOrSlidesOnASlope) {
  const Model gentle = on_floor({2.9, 0, -10}, 0);
  Case stuck(gentle);
  stuck.settle({});
  stuck.step({}, 0.01, 100);
  EXPECT_NEAR(stuck.tip().x, 1, 1e-5);

  const Model steep = on_floor({3.2, 2.4, -10}, 0);
  Case sliding(steep);
  EXPECT_NE(sliding.try_to_settle({}).failure.value_or("").find("not supported"),
            std::string::npos);
  sliding.step({}, 0.002, 500);
  // Friction takes 2.5 of the 4 m/s^2.
  EXPECT_LT(norm(sliding.tip() - Vector{1.6, 0.45, 0}), 3e-3);
}

TEST(ImplicitContact, Capstan) {
  const auto slip = [](double ratio) {
    constexpr double wrap = 0.1 + radius;
    const auto path = [](double s) {
      const double angle = std::clamp(2 * s - 0.5, 0.0, 1.0) * pi;
      return Vector{wrap * std::cos(angle),
                    wrap * (std::sin(angle) - std::abs((2 * s - 0.5) * pi - angle)), 0};
    };
    Section section{.stretch = 31.4, .mass = 0.05, .damping = 10};
    section.friction = section.kinetic_friction = 0.3;
    Model model = model_of(shape_along(path, 56, radius, section));
    const rigid::BodyShape post{.shape = geometry::Cylinder{{}, {0, 0, 1}, 0.0998, 0.2},
                                .material = {0.3, 0.3},
                                .pivot = {},
                                .velocity = {},
                                .spin = {}};
    model.rigid = rigid::make_model({}, {&post, 1}, radius);
    std::vector controls{load(model, 0, {0, -0.1, 0}), load(model, 56, {0, -0.1, 0})};
    Case run(model);
    run.settle(controls);
    const double start = run.tip().y;
    controls[1].force.y *= ratio;
    run.step(controls, 0.02, 25);
    return start - run.tip().y;
  };
  // It slips above exp(0.3 pi) = 2.566.
  EXPECT_LT(slip(2.45), 1e-4);
  EXPECT_GT(slip(2.70), 3e-3);
}

TEST(ImplicitContact, DrivenPostBendsABeamBetweenItsVertices) {
  Model model = beam(10);
  const rigid::BodyShape post{.shape = geometry::Cylinder{{0.55, -0.1, 0}, {0, 0, 1}, 0.004, 0.2},
                              .freedom = rigid::Freedom::driven,
                              .material = {},
                              .pivot = {},
                              .velocity = {},
                              .spin = {}};
  model.rigid = rigid::make_model({}, {&post, 1}, radius);
  std::vector controls{hold(model, 0, true), Control{}};
  controls[1].position = {0.55, 0.01 - 0.009, 0};
  Case run(model);
  run.settle(controls);
  // The tip moves (3 L - a) / 2 a times as far as the point at a.
  EXPECT_NEAR(run.tip().y / 0.01, 2.45 / 1.1, 0.03);
}

TEST(ImplicitContact, CrossedBeamsShareALoad) {
  Model model = beam(41);
  model.contact.enabled = true;
  rod::add_rod(model.rods, straight({0.5, -0.5, 0.01}, {0.5, 0.5, 0.01}, 41, radius, unit_section));
  const std::vector controls{hold(model, 0, true), hold(model, 42, true),
                             load(model, 83, {0, 0, -0.03})};
  Case run(model);
  run.settle(controls);
  // The prop takes 5/4 of the load, and moves the lower tip by 5/48 of that.
  EXPECT_NEAR(run.at(41).z / (-0.03 * 1.25 * 5 / 48), 1, 5e-3);
}

TEST(ImplicitContact, ParallelBeamsShareALoad) {
  Model model = beam(20);
  model.contact.enabled = true;
  rod::add_rod(model.rods, straight({0, 0, 0.01}, {1, 0, 0.01}, 20, radius, unit_section));
  const std::vector controls{hold(model, 0, true), hold(model, 21, true),
                             load(model, 41, {0, 0, -0.01})};
  Case run(model);
  run.settle(controls);
  EXPECT_NEAR(run.at(20).z / (-0.01 / 6), 1, 1e-2);
}

TEST(ImplicitContact, FastRodsCollideAndKeepTheirMomentum) {
  Model model = beam(11, {}, rope);
  model.contact.enabled = true;
  rod::add_rod(model.rods, straight({0.4, -0.5, 0.1}, {0.5, 0.5, 0.1}, 11, radius, rope));
  Case run(model);
  for (int v = 12; v < 24; ++v) run.state.rods.velocities[v] = {0.5, 0, -5};
  // Each step covers five thicknesses.
  run.step({}, 0.01, 8);
  EXPECT_LT(norm(rod::measure(model.rods, run.state.rods, {}).momentum -
                 0.1 * std::hypot(1, 0.1) * Vector{0.5, 0, -5}),
            1e-6);
  EXPECT_LT(run.at(5).z, -0.1);
}

TEST(ImplicitContact, OverhandKnotTightensWithoutPassingThrough) {
  const auto knot = [](double s) {
    const double u = 4.4 * (s - 0.5);
    return Vector{0.035 * (std::sin(u) + 2 * std::sin(2 * u)),
                  0.035 * (std::cos(u) - 2 * std::cos(2 * u)), -0.012 * std::sin(3 * u)};
  };
  const auto with_tails = [&](double s) {
    const double inner = std::clamp(2 * s - 0.5, 0.0, 1.0);
    const double end = inner < 0.5 ? 1e-3 : 1 - 1e-3;
    const Vector way = knot(inner) - knot(end);
    return knot(inner) + std::abs(2 * s - 0.5 - inner) * 0.6 / norm(way) * Vector{way.x, way.y, 0};
  };
  Section section = round_section(0.01, 1e4, 160);
  section.stretch = 300;
  section.damping = 30;
  Model model = model_of(shape_along(with_tails, 80, 0.01, section), {}, false);
  model.contact.enabled = true;
  const Vector span = model.rods.start.positions[80] - model.rods.start.positions[0];
  std::vector controls{load(model, 0, {}), load(model, 80, {})};
  Case run(model);
  for (int k = 1; k <= 100; ++k) {
    controls[1].force = std::min(k / 50.0, 1.0) * 5 / norm(span) * span;
    controls[0].force = -controls[1].force;
    run.step(controls, 0.02);
  }
  double length = 0;
  for (const rod::Edge& edge : model.rods.edges)
    length += norm(run.at(edge.to) - run.at(edge.from));
  // A tight overhand knot takes up ten diameters of rope.
  EXPECT_NEAR((length - norm(run.tip() - run.at(0))) / 0.02, 10.1, 1.5);
  const auto deepest =
      rod_contact::deepest_overlap(model.rods, model.contact, run.state.rods.positions);
  ASSERT_TRUE(deepest);
  EXPECT_GT(deepest->gap, -2e-4);
}

}  // namespace
}  // namespace lissom::coupled::test
