#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "geometry/motion.hpp"
#include "studies/multicopter/clearance.hpp"
#include "studies/multicopter/pilot.hpp"

namespace lissom::multicopter {
namespace {

constexpr double radius = 0.1;

/// A slab of 2 x 1 x 0.2 m, or a beam of 2 x 0.2 m, of 1 kg. Rotors and sensors are at x = ±0.75.
Design slab(int dimensions) {
  const bool flat = dimensions == 2;
  const auto mesh = std::make_shared<geometry::ElementMesh>(
      flat ? geometry::box_mesh({-1, -0.2, 0}, {1, 0, 0}, {20, 2, 0})
           : geometry::box_mesh({-1, -0.5, -0.2}, {1, 0.5, 0}, {20, 4, 2}));
  Design design;
  design.body.mesh = mesh;
  design.body.materials = {{.density = 2.5}};
  design.body.gravity = -10 * design.up();
  design.masses = fem::node_masses(design.body);
  design.central = attach_sensor(*mesh, {}, radius).part;
  for (const double side : {-1.0, 1.0}) {
    const Point at{0.75 * side, 0, 0};
    design.rotors.push_back(attach_rotor(*mesh, boundary_faces(*mesh), at, radius).part);
    design.sensors.push_back(attach_sensor(*mesh, at, radius).part);
    design.sensors.back().outward = {side, 0, 0};
  }
  return design;
}

TEST(Sensors, ReadARigidMotion) {
  const Design design = slab(3);
  const double roll = 0.3;
  const double pitch = -0.4;
  const double heading = 2.5;
  const Point spin{0, 0, 0.7};
  const Point shift{1, 2, 3};
  std::vector<Point> positions;
  std::vector<Point> velocities;
  for (Point node : design.body.mesh->nodes) {
    for (const Point& turn : {Point{roll, 0, 0}, Point{0, pitch, 0}, Point{0, 0, heading}}) {
      node = geometry::rotation_by(turn).apply(node);
    }
    positions.push_back(node + shift);
    velocities.push_back(cross(spin, node) + Point{std::cos(heading), std::sin(heading), 0});
  }
  const Reading reading = read_sensors(design, positions, velocities);
  const std::vector angles{0.0, 0.0, roll, pitch};
  for (std::size_t i = 0; i < angles.size(); ++i) {
    EXPECT_NEAR(reading.value.angles[i], angles[i], 1e-12);
    EXPECT_NEAR(reading.rate.angles[i], 0, 1e-8);
  }
  EXPECT_NEAR(reading.value.heading, heading, 1e-12);
  EXPECT_NEAR(reading.rate.heading, spin.z, 1e-8);
  EXPECT_LT(norm(reading.value.position - shift), 1e-12);
  EXPECT_LT(norm(reading.to_local(reading.rate.position) - Point{1, 0, 0}), 1e-12);
}

TEST(Sensors, AndRotorsFollowABendIntoAnArc) {
  constexpr double curvature = 0.8;
  for (const int dimensions : {2, 3}) {
    const Design design = slab(dimensions);
    const Point up = design.up();
    std::vector<Point> bent;
    for (const Point& node : design.body.mesh->nodes) {
      const double arm = 1 / curvature - dot(node, up);
      bent.push_back(Point{arm * std::sin(curvature * node.x), dimensions == 3 ? node.y : 0, 0} +
                     (1 / curvature - arm * std::cos(curvature * node.x)) * up);
    }
    const std::vector angles = read_sensors(design, bent, bent).value.angles;
    // An element turns by 0.08 rad, and a patch is not quite centred on a mesh of one diagonal.
    const double angle = 0.75 * curvature;
    EXPECT_NEAR(angles[0], dimensions == 2 ? -angle : angle, 0.01);
    EXPECT_NEAR(angles[1], angle, 0.01);
    const Point normal = std::cos(angle) * up - Point{std::sin(angle), 0, 0};
    EXPECT_LT(norm(design.rotors[1].direction(bent) - normal), 1e-3);
    EXPECT_LT(norm(design.rotors[1].position(design.body.mesh->nodes) - Point{0.75, 0, 0}), 1e-3);
  }
}

TEST(Clearance, SeesAnObstacleBetweenTheNodes) {
  const geometry::ElementMesh cube = geometry::box_mesh({0, 0, 0}, {1, 1, 1}, {1, 1, 1});
  const auto from = [&](const geometry::Shape& shape) {
    const std::vector obstacles{geometry::distance_field(shape, 3, 1, 0)};
    return clearance(boundary_faces(cube), cube.nodes, obstacles);
  };
  EXPECT_NEAR(from(geometry::Sphere{{0.3, 0.6, 1.25}, 0.2}), 0.05, 1e-3);
  EXPECT_NEAR(from(geometry::Box{{0.7, 1.6, 0.2}, {0.05, 1, 0.05}}), 0.1, 1e-3);
  EXPECT_LT(from(geometry::Sphere{{0.3, 0.6, 1.15}, 0.2}), 0);
}

/// y = W x + b.
learn::Network linear(int inputs, int outputs, std::vector<double> weights) {
  const auto plain = [](int size) {
    return learn::Scaling{std::vector(size, 0.0), std::vector(size, 1.0), std::vector(size, -10.0),
                          std::vector(size, 10.0)};
  };
  return {"",
          {learn::Form::mlp, learn::Activation::tanh, inputs, outputs, 1, 0},
          std::move(weights),
          plain(inputs),
          plain(outputs)};
}

/// Two springs, and a planar drone whose left rotor is a quarter stronger than its right.
Networks planar_model() {
  return {
      {linear(6, 2, {-50, 0, -1, 0, 2, 0, 0, -50, 0, -1, 0, 2, 0, 0}),
       linear(8, 1, {0, 0, 0, 0, 0, 0, -5, 4, 0}),
       linear(10, 2, {0, 0, 0, 0, -10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1.25, 1, 0, -10})},
      {}};
}

Goals hover() { return {{.position = {}, .velocity = {}, .angles = {{}, {}, {}}}}; }

Reading at_rest(std::vector<double> angles) {
  return {{std::move(angles), {}, 0}, {{0, 0, 0}, {}, 0}};
}

TEST(TrimPilot, GivesTheThrustThatBalancesTheModel) {
  const Design design = slab(2);
  const Goals goals = hover();
  Memory memory;
  trim_pilot(design, goals, {}, planar_model())->steer(0, at_rest({0.16, 0.2, 0}), {}, memory);
  EXPECT_NEAR(memory.thrust.at(0), 4, 1e-4);
  EXPECT_NEAR(memory.thrust.at(1), 5, 1e-4);
}

TEST(TrimPilot, RefusesWhatNoThrustCanHold) {
  Design design = slab(2);
  Goals goals = hover();
  goals[0].angles[0] = 0.5;
  EXPECT_THROW(trim_pilot(design, goals, {}, planar_model()), GoalRefused);
  design.max_thrust = 4.5;
  EXPECT_THROW(trim_pilot(design, hover(), {}, planar_model()), GoalRefused);
}

TEST(RelinearisingPilot, DampsAFastModeThatTheContinuousGainOvershoots) {
  // The first angle's rate changes by 10 rad/s in a step for a newton of the left rotor.
  constexpr double response = 1000;
  const Design design = slab(2);
  const Goals goals = hover();
  Networks networks = planar_model();
  networks.networks[0] = linear(6, 2, {-50, 0, -1, 0, response, 0, 0, -50, 0, -1, 0, 2, 0, 0});
  // The share of that rate which the feedback takes away in a step. Above 2 the rate grows.
  const auto correction = [&](Time time) {
    const Tuning tuning{.rate_weights = {1, 0.1, 1}, .time = time};
    Memory memory;
    relinearising_pilot(design, goals, tuning, networks)->steer(0, at_rest({0, 0, 0}), {}, memory);
    const Index rate = design.layout().coordinates();
    return tuning.period * response * memory.gain.at(rate * design.rotors.size());
  };
  EXPECT_GT(correction(Time::continuous), 2);
  EXPECT_NEAR(correction(Time::discrete), 1, 0.1);
}

TEST(TrimPilot, PrefersTheThrustOfTheTrainingData) {
  // Only the sum of the thrusts acts on the height. The attitude is stable by itself.
  Networks networks = planar_model();
  networks.networks[1] = linear(8, 1, {0, 0, 0, 0, -5, -1, 0, 0, 0});
  networks.networks[2] =
      linear(10, 2, {0, 0, 0, 0, -10, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, -10});
  networks.networks[0] = linear(6, 2, {-50, 0, -1, 0, 0, 0, 0, -50, 0, -1, 0, 0, 0, 0});
  // The same function, with inputs that are centred on thrusts of 2 and 6 N.
  learn::Network& h = networks.networks[2];
  h.inputs.mean[8] = 2;
  h.inputs.mean[9] = 6;
  h.outputs.mean[1] = 8;
  const Design design = slab(2);
  Goals goals = hover();
  goals[0].drifts = true;
  Memory memory;
  trim_pilot(design, goals, {}, networks)->steer(0, at_rest({0, 0, 0}), {}, memory);
  EXPECT_NEAR(memory.thrust.at(0), 3, 1e-4);
  EXPECT_NEAR(memory.thrust.at(1), 7, 1e-4);
}

TEST(RelinearisingPilot, KeepsItsGainAndCountsWhenASolveFails) {
  const Design design = slab(2);
  const Goals goals = hover();
  Memory memory;
  relinearising_pilot(design, goals, {}, planar_model())->steer(0, at_rest({0, 0, 0}), {}, memory);
  const std::vector gain = memory.gain;
  ASSERT_GT(std::inner_product(gain.begin(), gain.end(), gain.begin(), 0.0), 1);
  EXPECT_EQ(memory.numbers.riccati_failures, 0);

  Networks no_torque = planar_model();
  no_torque.networks[1] = linear(8, 1, std::vector(9, 0.0));
  relinearising_pilot(design, goals, {}, no_torque)->steer(10, at_rest({0, 0, 0}), {}, memory);
  EXPECT_EQ(memory.gain, gain);
  EXPECT_EQ(memory.numbers.riccati_failures, 1);
}

}  // namespace
}  // namespace lissom::multicopter
