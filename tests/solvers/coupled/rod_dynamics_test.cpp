#include <gtest/gtest.h>

#include <algorithm>

#include "solvers/coupled/scenes.hpp"

namespace lissom::coupled::test {
namespace {

constexpr Section beam{
    .stretch = 1e4, .bend_1 = 0.01, .bend_2 = 0.01, .twist = 0.01, .mass = 0.1, .inertia = 1e-4};

double automatic_dt(const Model& model) {
  return rod::stable_step(model.rods, {.gravity = norm(model.gravity)}).automatic;
}

/// Of a signal that starts at zero and rises, from when it next passes zero [rad/s].
double frequency_of(const Model& model, const std::vector<Control>& controls, double about,
                    const std::function<double(const State&)>& signal) {
  const double dt = std::min(automatic_dt(model), 0.01 / about);
  const int stride = std::max(1, static_cast<int>(0.01 / about / dt));
  Lone run(model, dt);
  double before = 0;
  for (int k = 0; k < 1000; ++k) {
    const double now = signal(run.advance(controls, stride));
    if (now < 0) return pi / ((k + before / (before - now)) * stride * dt);
    before = now;
  }
  return 0;
}

/// Starts a rod of unit length in a mode along y, and follows that mode's share of the motion.
double mode_frequency(Model& model, const std::vector<Control>& controls, double about,
                      const std::function<double(double)>& mode) {
  const int edges = model.rods.vertices() - 1;
  const std::vector<double> masses = rod::masses_of(model.rods);
  for (int v = 0; v <= edges; ++v) {
    model.rods.start.velocities[v].y = 1e-5 * about * mode(1.0 * v / edges);
  }
  return frequency_of(model, controls, about, [&](const State& state) {
    double share = 0;
    for (int v = 0; v <= edges; ++v) {
      share += masses[v] * mode(1.0 * v / edges) * state.rods.positions[v].y;
    }
    return share;
  });
}

/// Over the exact one, less one. `root_square` is omega sqrt(rho A L^4 / EI).
double cantilever_error(int edges, double root_square, bool inextensible = true) {
  Model model;
  rod::RodShape shape = straight({}, {1, 0, 0}, edges, 0.01, beam);
  shape.inextensible = inextensible;
  rod::add_rod(model.rods, shape);
  const double k = std::sqrt(root_square);
  const double ratio = (std::cosh(k) + std::cos(k)) / (std::sinh(k) + std::sin(k));
  const double exact = root_square * std::sqrt(beam.bend_1 / beam.mass);
  return mode_frequency(model, {hold(model, 0, true)}, exact,
                        [&](double s) {
                          return std::cosh(k * s) - std::cos(k * s) -
                                 ratio * (std::sinh(k * s) - std::sin(k * s));
                        }) /
             exact -
         1;
}

TEST(RodDynamics, ACantileverSwingsAtItsFrequencyToSecondOrder) {
  EXPECT_NEAR(3.516015 * std::sqrt(0.1) / (2 * pi), 0.176958, 1e-6);
  const double fine = cantilever_error(50, 3.516015);
  EXPECT_LT(std::abs(fine), 1e-3);
  EXPECT_LT(std::abs(cantilever_error(50, 3.516015, false)), 1e-3);
  EXPECT_NEAR(std::log2(cantilever_error(25, 3.516015) / fine), 2, 0.1);
}

TEST(RodDynamics, HigherModesConvergeToTheirFrequencies) {
  for (const double root_square : {22.03449, 61.69721, 120.9019}) {
    const double fine = cantilever_error(80, root_square);
    EXPECT_LT(std::abs(fine), 3e-3) << root_square;
    // Richardson's extrapolation leaves the fourth order.
    EXPECT_NEAR((4 * fine - cantilever_error(40, root_square)) / 3, 0, 1e-4) << root_square;
  }
}

TEST(RodDynamics, AClampedRodTwistsAtItsFrequency) {
  Model model;
  rod::add_rod(model.rods, straight({}, {1, 0, 0}, 50, 0.01, beam));
  for (int e = 0; e < 50; ++e) model.rods.start.edges[e].spin = std::sin(pi / 2 * (e + 0.5) / 50);
  const double exact = 1.570796 * std::sqrt(beam.twist / beam.inertia);
  const double found = frequency_of(model, {hold(model, 0, true)}, exact, [&](const State& state) {
    return -rod::current_frame(model.rods, state.rods, 49).director.y;
  });
  EXPECT_NEAR(found / exact, 1, 1e-4);
}

TEST(RodDynamics, AHangingChainSwingsAtBesselsFrequencies) {
  for (const double root : {1.202413, 2.760039}) {
    Model model;
    model.gravity = {0, 0, -9.81};
    rod::RodShape shape = straight({}, {0, 0, -1}, 100, 0.01, {.mass = 0.1, .inertia = 1});
    shape.inextensible = true;
    rod::add_rod(model.rods, shape);
    const double exact = root * std::sqrt(9.81);
    const double found = mode_frequency(model, {hold(model, 0)}, exact, [&](double s) {
      return std::cyl_bessel_j(0, 2 * root * std::sqrt(1 - s));
    });
    EXPECT_NEAR(found / exact, 1, 1e-3) << root;
  }
}

TEST(RodDynamics, AChainSettlesIntoACatenary) {
  for (const bool inextensible : {false, true}) {
    Model model;
    model.gravity = {0, 0, -9.81};
    const auto vee = [](double s) { return Vector{0.8 * s, 0, 0.6 * std::abs(s - 0.5) - 0.3}; };
    rod::RodShape shape =
        shape_along(vee, 50, 0.01, {.stretch = 1e4, .mass = 0.1, .inertia = 1, .damping = 12});
    shape.inextensible = inextensible;
    rod::add_rod(model.rods, shape);
    const std::vector controls{hold(model, 0), hold(model, 50)};
    const double dt = automatic_dt(model);
    const State end = Lone(model, dt).advance(controls, static_cast<int>(2.5 / dt));
    EXPECT_NEAR(end.rods.positions[25].z / -0.265438, 1, 2e-3);
    const rod::Measures measures = rod::measure(model.rods, end.rods, model.gravity);
    EXPECT_NEAR(measures.forces[0].x / 0.331776, 1, 2e-3);
  }
}

/// Whether a second-mode ripple of a twisted ring grows.
bool ring_buckles(int edges, double twist) {
  Model model;
  const auto ring = [](double s) {
    return Vector{std::cos(2 * pi * s), std::sin(2 * pi * s), 1e-7 * std::sin(4 * pi * s)};
  };
  rod::RodShape shape = shape_along(
      ring, edges, 0.01, {.bend_1 = 1, .bend_2 = 1, .twist = 1, .mass = 1, .inertia = 0.01}, true);
  shape.inextensible = true;
  for (rod::Bend& rest : shape.rest) rest.twist = -twist / edges;
  rod::add_rod(model.rods, shape);
  const double dt = automatic_dt(model);
  const State end = Lone(model, dt).advance({}, static_cast<int>(30 / dt));
  return std::ranges::any_of(end.rods.positions, [](const Vector& at) { return at.z > 1e-4; });
}

TEST(RodDynamics, ATwistedRingBucklesAtMichellsTwist) {
  for (const auto& [edges, critical] : {std::pair(50, 11.0197), std::pair(100, 10.9169)}) {
    EXPECT_FALSE(ring_buckles(edges, 0.99 * critical)) << edges;
    EXPECT_TRUE(ring_buckles(edges, 1.01 * critical)) << edges;
  }
}

/// Holds 20 hinges at an angle, lets go, and returns the total turning and the state while held.
std::pair<double, State> spring_back(double angle) {
  constexpr double length = 0.02;
  Section section = round_section(0.002, 1e7, 1000);
  section.yield = 0.05 / length;
  // Slow creep, so that the swings after its sudden release do not bend it further.
  section.creep = 1.5;
  section.damping = 25;
  Model model;
  const double radius = length / 2 / std::sin(angle / 2);
  const auto arc = [&](double s) {
    return radius * Vector{std::cos(21 * angle * s), std::sin(21 * angle * s), 0};
  };
  rod::add_rod(model.rods, shape_along(arc, 21, 0.002, section));
  std::vector<Control> controls(22);
  for (int v = 0; v < 22; ++v) controls[v] = hold(model, v);
  const double dt = automatic_dt(model);
  Lone run(model, dt);
  const State held = run.advance(controls, static_cast<int>(6 / dt));
  for (Control& control : controls) control.grip = 0;
  const State end = run.advance(controls, static_cast<int>(2.5 / dt));
  double turning = 0;
  for (int h = 0; h < 20; ++h) {
    turning += 2 * std::atan(norm(rod::current_shape(model.rods, end.rods, h).binormal) / 2);
  }
  return {turning, held};
}

TEST(RodDynamics, AYieldedRodSpringsBackByItsYield) {
  const auto [turning, held] = spring_back(0.2);
  EXPECT_NEAR(turning / 3.00771, 1, 5e-3);
  for (const rod::HingeState& hinge : held.rods.hinges) {
    EXPECT_NEAR(std::hypot(hinge.rest.after_1, hinge.rest.after_2) / 0.150669, 1, 5e-3);
  }
  for (const rod::HingeState& hinge : spring_back(0.049).second.rods.hinges) {
    EXPECT_EQ(std::hypot(hinge.rest.after_1, hinge.rest.after_2), 0);
  }
}

}  // namespace
}  // namespace lissom::coupled::test
