#include <gtest/gtest.h>

#include <algorithm>

#include "solvers/coupled/scenes.hpp"

namespace lissom::coupled::test {
namespace {

/// An elliptical rod, naturally a helix, that starts wound and twisted further.
Model strained_helix(bool inextensible = false) {
  Section section = round_section(0.003, 1e7, 1000);
  section.bend_1 *= 2.5;
  const auto helix = [](double turns) {
    return [turns](double s) {
      const double angle = 2 * pi * turns * (s + 0.1 * s * s);
      return Vector{0.05 / turns * std::cos(angle), 0.05 / turns * std::sin(angle), 0.1 * s};
    };
  };
  rod::RodShape shape = shape_along(helix(1.2), 24, 0.003, section);
  const rod::RodShape natural = shape_along(helix(1), 24, 0.003, section);
  shape.inextensible = inextensible;
  shape.rest = rod::bends_of(natural.points, natural.directors, false);
  shape.directors = rod::transported_directors(shape.points, false, {0, 0, 1}, 1.5);
  Model model;
  rod::add_rod(model.rods, shape);
  return model;
}

TEST(RodStep, ForcesAndTorquesAreTheSlopesOfTheEnergy) {
  Model model = strained_helix();
  rod::add_clamp(model.rods, 0);
  rod::add_clamp(model.rods, 11);
  model.rods.edges[5].length *= 0.999;
  constexpr double dt = 1e-6;
  const rod::State moved = Lone(model, dt).advance({}, 1).rods;
  const std::vector<double> masses = rod::masses_of(model.rods);
  const auto slope = [&](const std::function<double&(rod::State&)>& number, double step) {
    rod::State above = model.rods.start;
    rod::State below = model.rods.start;
    number(above) += step;
    number(below) -= step;
    return (rod::measure(model.rods, above, {}).elastic_energy() -
            rod::measure(model.rods, below, {}).elastic_energy()) /
           (2 * step);
  };
  const rod::Measures measures = rod::measure(model.rods, model.rods.start, {});
  for (int v = 0; v < 24; ++v) {
    for (const auto axis : {&Vector::x, &Vector::y, &Vector::z}) {
      const double force =
          -slope([&](rod::State& state) -> double& { return state.positions[v].*axis; }, 1e-7);
      EXPECT_NEAR(masses[v] * (moved.velocities[v].*axis) / dt, force, 1e-8) << v;
      EXPECT_NEAR(measures.forces[v].*axis, force, 1e-8) << v;
    }
    const double inertia = model.rods.sections[v].inertia * model.rods.edges[v].length;
    EXPECT_NEAR(inertia * moved.edges[v].spin / dt,
                -slope([&](rod::State& state) -> double& { return state.edges[v].turn; }, 1e-5),
                1e-10);
  }
}

TEST(RodStep, ARodAsDrawnIsAtRestWhereverItIsClamped) {
  const auto curve = [](double s) { return Vector{std::cos(3 * s * s + s), std::sin(4 * s), s}; };
  rod::RodShape shape = shape_along(curve, 12, 0.01, round_section(0.01, 1e9, 1000));
  shape.directors = rod::transported_directors(shape.points, false, {1, 0, 0}, 5);
  shape.rest = rod::bends_of(shape.points, shape.directors, false);
  rod::Model model;
  rod::add_rod(model, shape);
  for (const int vertex : {0, 5, 6, 12}) rod::add_clamp(model, vertex);
  EXPECT_LT(rod::measure(model, model.start, {}).elastic_energy(), 1e-24);
}

TEST(RodStep, ElasticForcesHaveNoNetTorque) {
  const Model model = strained_helix();
  const rod::Measures after = rod::measure(model.rods, Lone(model, 1e-9).advance({}, 1).rods, {});
  double scale = 0;
  for (const Vector& force : after.forces) scale += 0.05 * norm(force) * 1e-9;
  EXPECT_LT(norm(after.angular_momentum), 1e-9 * scale);
}

TEST(RodStep, AFreeRodKeepsItsMomentumAndItsEnergy) {
  for (const bool inextensible : {false, true}) {
    Model model = strained_helix(inextensible);
    for (int v = 0; v < 25; ++v) {
      model.rods.start.velocities[v] =
          Vector{0.1, 0, 0.2} + cross({3, 1, 2}, model.rods.start.positions[v]);
    }
    const rod::Measures before = rod::measure(model.rods, model.rods.start, {});
    const double dt = rod::stable_step(model.rods, {}).automatic / 4;
    const rod::Measures after =
        rod::measure(model.rods, Lone(model, dt).advance({}, 10'000).rods, {});
    EXPECT_LT(norm(after.momentum - before.momentum), 1e-12 * norm(before.momentum));
    EXPECT_GT(after.kinetic_energy, 1.5 * before.kinetic_energy);
    EXPECT_NEAR((after.kinetic_energy + after.elastic_energy()) /
                    (before.kinetic_energy + before.elastic_energy()),
                1, 0.02);
  }
}

TEST(RodStep, TheLimitOfTheStepIsSharp) {
  struct Row {
    Section section;
    const char* cause;
  };
  const Section thin = round_section(0.001, 1e7, 1000);
  Section light = thin;
  light.inertia /= 100;
  for (const auto& [section, cause] : {Row{thin, "stretching"}, Row{light, "twisting"},
                                       Row{round_section(0.03, 1e7, 1000), "bending"}}) {
    Model model;
    rod::add_rod(model.rods, straight({}, {0.5, 0, 0}, 50, 0.001, section));
    model.rods.start.velocities[25] = {1e-9, 1e-9, 0};
    model.rods.start.edges[25].spin = 1e-9;
    const rod::StableStep stable = rod::stable_step(model.rods, {});
    EXPECT_TRUE(stable.cause.starts_with(cause)) << stable.cause;
    const auto energy = [&](double dt) {
      return rod::measure(model.rods, Lone(model, dt).advance({}, 300).rods, {}).kinetic_energy;
    };
    EXPECT_LT(energy(0.99 * stable.limit), 1e-18) << cause;
    EXPECT_FALSE(energy(1.01 * stable.limit) < 1e-12) << cause;
  }
}

double largest_strain(const Model& model, const State& state) {
  double largest = 0;
  for (const double strain : rod::measure(model.rods, state.rods, {}).strains) {
    largest = std::max(largest, std::abs(strain));
  }
  return largest;
}

TEST(RodStep, AnInextensibleLoopHangsWithoutStretching) {
  Section section = round_section(0.002, 1e4, 1000);
  section.damping = 10;
  const auto circle = [](double s) {
    return 0.1 * Vector{std::sin(2 * pi * s), 0, std::cos(2 * pi * s)};
  };
  rod::RodShape shape = shape_along(circle, 41, 0.002, section, true);
  shape.inextensible = true;
  Model model;
  model.gravity = {0, 0, -9.81};
  rod::add_rod(model.rods, shape);
  const std::vector controls{hold(model, 0)};
  const double dt = rod::stable_step(model.rods, {.gravity = 9.81}).automatic;
  const State end = Lone(model, dt).advance(controls, static_cast<int>(3 / dt));
  EXPECT_LT(largest_strain(model, end), 1e-6);
  const rod::Measures measures = rod::measure(model.rods, end.rods, model.gravity);
  const double weight = 9.81 * rod::masses_of(model.rods)[0] * 40;
  EXPECT_NEAR(measures.forces[0].z / -weight, 1, 1e-3);
  EXPECT_NEAR(measures.tensions[0] / measures.tensions[40], 1, 1e-3);
}

TEST(RodStep, AnInextensibleRodThatIsTornApartStretchesAndStaysFinite) {
  rod::RodShape shape = straight({}, {0.6, 0, 0}, 30, 0.01, round_section(0.01, 1e3, 160));
  shape.inextensible = true;
  Model model;
  model.gravity = {0, 0, -9.81};
  rod::add_rod(model.rods, shape);
  std::vector controls{hold(model, 0), hold(model, 30)};
  controls[1].position.x += 0.1;
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    Lone run(model, 2e-4, precision);
    const State end = run.advance(controls, 5000);
    EXPECT_EQ(run->failure(0), std::nullopt);
    EXPECT_GT(largest_strain(model, end), 0.16);
    for (const Vector& position : end.rods.positions) EXPECT_LT(std::abs(position.z), 0.01);
  }
}

TEST(RodStep, TheAutomaticStepTakesAJerkWithoutStretching) {
  rod::RodShape shape = straight({}, {1, 0, 0}, 20, 0.005, round_section(0.005, 1e6, 1000));
  shape.inextensible = true;
  Model model;
  rod::add_rod(model.rods, shape);
  model.rods.point_masses[20] = 5;
  std::vector controls{hold(model, 0)};
  const double dt = rod::stable_step(model.rods, {.speed = 0.2}).automatic;
  controls[0].position.x = -0.2 * 20 * dt;
  const State end = Lone(model, dt).advance(controls, 20);
  EXPECT_LT(largest_strain(model, end), 1e-5);
  EXPECT_NEAR(end.rods.velocities[20].x, -0.2, 1e-4);
}

TEST(RodStep, TheAutomaticStepAllowsForASoftThickRodThatIsSquashed) {
  Model model;
  model.gravity = {0, 0, -9.81};
  rod::add_rod(model.rods, straight({0, 0, 0.05}, {0.17, 0, 0.15}, 100, 0.012,
                                    round_section(0.012, 1e4, 1000)));
  model.rigid = rigid::make_model(rigid::Floor{}, {}, 0.012);
  const double dt = rod::stable_step(model.rods, {.gravity = 9.81}).automatic;
  const auto energy = [&](const State& state) {
    const rod::Measures measures = rod::measure(model.rods, state.rods, model.gravity);
    return measures.kinetic_energy + measures.elastic_energy() + measures.gravity_energy;
  };
  EXPECT_LT(energy(Lone(model, dt).advance({}, static_cast<int>(0.25 / dt))),
            energy(model.start()));
}

TEST(RodStep, AClampWindsUpManyTurnsOfTwist) {
  Section section = round_section(0.01, 1e7, 1000);
  section.twist_damping = 2000;
  Model model;
  rod::add_rod(model.rods, straight({}, {0.2, 0, 0}, 4, 0.01, section));
  std::vector controls{hold(model, 0, true), hold(model, 4, true)};
  const double dt = rod::stable_step(model.rods, {}).automatic;
  Lone run(model, dt);
  controls[1].spin.x = 20 / (1000 * dt);
  run.advance(controls, 1000);
  controls[1].spin.x = 0;
  // That is 5 rad a hinge, which the frames alone would take for less than none.
  const rod::Measures measures = rod::measure(model.rods, run.advance(controls, 1000).rods, {});
  EXPECT_NEAR(measures.twists[2], 100, 1e-6);
  EXPECT_NEAR(measures.twisting_moments[2], 100 * section.twist, 1e-6);
  EXPECT_NEAR(measures.clamp_torques[0].x, 100 * section.twist, 1e-6);
  EXPECT_NEAR(measures.clamp_torques[1].x, -100 * section.twist, 1e-6);
}

TEST(RodStep, LanesStopWhereTheyAreToldAndADivergedOneHarmsNoOther) {
  const Model model = strained_helix();
  const double dt = rod::stable_step(model.rods, {}).automatic;
  const std::vector<const Model*> models(6, &model);
  const std::vector dts{dt, 10 * dt, dt, dt, dt, dt};
  Counters counters;
  const auto batch = make_simulation(models, dts, Precision::float64, {}, counters);
  const std::vector<Steps> lanes{{3, {}}, {9, {}}, {0, {}}, {9, {}}, {1, {}}, {5, {}}};
  batch->advance(lanes, 10);
  batch->advance(lanes, 10);
  EXPECT_TRUE(batch->failure(1).has_value());
  for (const int lane : {0, 2, 3, 4, 5}) {
    Lone alone(model, dt);
    if (lanes[lane].intervals > 0) alone.advance({}, 20 * static_cast<int>(lanes[lane].intervals));
    EXPECT_EQ(batch->failure(lane), std::nullopt);
    EXPECT_EQ(batch->state(lane).rods.positions, alone->state(0).rods.positions) << lane;
  }
}

TEST(RodStep, ThreadsShareOutALargeCaseWithoutChangingABit) {
  Model model;
  model.gravity = {0, 0, -9.81};
  const auto wave = [](double s) { return Vector{30 * s, 0.02 * std::sin(900 * s), 0}; };
  rod::add_rod(model.rods, shape_along(wave, 2500, 0.002, round_section(0.002, 1e7, 1000)));
  const double dt = rod::stable_step(model.rods, {}).automatic;
  EXPECT_EQ(Lone(model, dt, Precision::float64, {.threads = 2}).advance({}, 10).rods.positions,
            Lone(model, dt).advance({}, 10).rods.positions);
}

}  // namespace
}  // namespace lissom::coupled::test
