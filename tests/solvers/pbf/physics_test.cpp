#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "solvers/pbf/scenes.hpp"

namespace lissom::pbf {
namespace {

using Particles = std::vector<Particle<double>>;

Vec momentum(const Particles& particles) {
  Vec sum;
  for (const auto& particle : particles) sum += particle.velocity;
  return sum;
}

template <class Real>
double mean_compression(const std::vector<Crowding<Real>>& crowding) {
  double sum = 0;
  for (const auto& found : crowding) sum += std::max(0.0, found.density - 1.0);
  return sum / static_cast<double>(crowding.size());
}

class FluidPhysics : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(In, FluidPhysics, testing::Values(2, 3),
                         testing::PrintToStringParamName());

TEST_P(FluidPhysics, MomentumIsConstant) {
  const Scene scene = open_space(GetParam());
  Source left = block(scene, {}, {0.8, 0.8, 0.6}, 0.25);
  Source right = block(scene, {0.8, 0.3, 0.1}, {1.2, 0.9, 0.6}, 0.25);
  left.velocity = {1, 0.3, 0};
  right.velocity = {-1, 0, 0};
  Trial<double> trial(scene, make_particles<double>({left, right}, scene, *lone_rank()));
  for (int step = 0; step < 30; ++step) {
    const Particles before = trial.particles();
    double speeds = 0;
    for (const auto& particle : before) speeds += norm(particle.velocity);
    ASSERT_LT(norm(momentum(trial.advance(1, 0.02).particles()) - momentum(before)),
              1e-12 * speeds);
  }
  EXPECT_GT(trial.particles().back().velocity.x, -0.9);  // They did collide.
}

TEST_P(FluidPhysics, ALatticeInATankHasTheRestDensityUpToItsCorners) {
  Scene scene = open_space(GetParam());
  scene.tank = Tank{{{}, flat(scene, {1.2, 0.9, 0.8})}, {true, false, false}, {}};
  // It lies across the period's end, and reaches through the floor.
  scene.obstacles.push_back(
      {geometry::distance_field(geometry::Box{flat(scene, {1.1, 0.1, 0.4}), {0.6, 0.6, 0.4}},
                                GetParam(), d, d),
       {}});
  const Particles particles = particles_of<double>(block(scene, {}, {1.2, 0.9, 0.8}), scene);
  EXPECT_EQ(particles.size(), GetParam() == 2 ? 12 * 9 - 6 * 4 : 12 * 9 * 8 - 6 * 4 * 4);
  for (const Crowding<double>& found : Trial<double>(scene, particles)->measure(0)) {
    ASSERT_NEAR(found.density, 1, 1e-12);
    ASSERT_NEAR(found.nearest, d, 1e-12);
  }
}

TEST_P(FluidPhysics, TheArtificialPressureDependsOnNeitherScaleNorStep) {
  // The acceleration of one of two lone particles, over the reference.
  const auto push = [&](double scale, double dt, int iterations) {
    Scene scene = open_space(GetParam());
    scene.spacing *= scale;
    scene.radius *= scale;
    scene.viscosity = 0;
    scene.projection.k.reset();
    scene.projection.iterations = iterations;
    scene.projection.repulsion = 3 * 9.81;
    Particles pair(2);
    pair[1].id = 1;
    pair[1].position.x = 0.6 * scene.spacing;
    return Trial<double>(scene, pair).advance(1, dt).particles()[1].velocity.x / dt / 9.81;
  };
  const double usual = push(1, 1e-4, 10);
  EXPECT_GT(usual, 0.1);
  // The pair moves by a millionth of a spacing within the step.
  EXPECT_NEAR(push(1, 1e-5, 10) / usual, 1, 1e-3);
  EXPECT_NEAR(push(1, 1e-4, 2) / usual, 1, 1e-3);
  EXPECT_NEAR(push(100, 1e-3, 10) / usual, 1, 1e-3);
}

TEST_P(FluidPhysics, CoincidentParticlesPart) {
  Scene scene = open_space(GetParam());
  scene.vorticity = 1;
  std::vector<Particle<float>> pile(20);
  for (Index i = 0; i < 20; ++i)
    pile[i] = {.id = i,
               .position = vec_cast<float>(flat(scene, {1, 2, 3})),
               .velocity = {},
               .correction = {}};
  Trial<float> trial(scene, pile);
  EXPECT_EQ(trial.advance(30, 0.02)->first_lost(), std::nullopt);
  for (const Crowding<float>& found : trial->measure(0)) EXPECT_GT(found.nearest, 0.5 * d);
}

TEST_P(FluidPhysics, AToleranceIsMetOrSaidToBeMissed) {
  Scene scene = open_space(GetParam());
  scene.projection.iterations = 1;
  scene.projection.max_iterations = 500;
  const Particles particles = particles_of<double>(block(scene, {}, {0.8, 0.8, 0.8}, 0.1), scene);
  int fewer = 1;
  for (const double tolerance : {1e-4, 1e-6}) {
    scene.projection.tolerance = tolerance;
    Trial<double> trial(scene, particles);
    const StepResult result = trial->step(0.01, 0.01);
    EXPECT_TRUE(result.converged);
    EXPECT_GT(result.iterations, fewer);
    EXPECT_LE(mean_compression(trial->measure(0)), tolerance + 2e-8);  // It is summed in quanta.
    fewer = result.iterations;
  }
  scene.projection.max_iterations = fewer - 1;
  EXPECT_FALSE(Trial<double>(scene, particles)->step(0.01, 0.01).converged);
}

TEST_P(FluidPhysics, ConfinementIsTheCrossProductOfItsTwoFields) {
  // The shear u = (a y^2, 0) has the vorticity -2 a y along z, which grows along y. So the
  // acceleration, strength d N x vorticity, is -2 a y strength d along x.
  Scene scene = open_space(GetParam());
  scene.viscosity = 0;
  scene.projection.relaxation = 0;  // Shear compresses a lattice a little.
  scene.vorticity = 5;
  constexpr double a = 0.7;
  constexpr double dt = 1e-5;
  Particles particles = particles_of<double>(block(scene, {0, 0.1, 0}, {1.3, 1.4, 1.3}), scene);
  for (auto& particle : particles) particle.velocity.x = a * std::pow(particle.position.y, 2);
  const std::size_t middle = particles.size() / 2;
  const Vec change = Trial<double>(scene, particles).advance(1, dt).particles()[middle].velocity -
                     particles[middle].velocity;
  const double y = particles[middle].position.y;
  const double fading = 1 / (1 + 0.01 * y / d);
  const Vec expected{-2 * a * y * scene.vorticity * d * fading, 0, 0};
  EXPECT_LT(norm(change / dt - expected), 1e-3 * norm(expected));
}

TEST(FluidPhysics, FreeFallIsExactInSinglePrecisionFarFromTheOrigin) {
  Scene scene = open_space(3);
  scene.forces.gravity = {0, 0, -10};
  std::vector<Particle<float>> one(1);
  one[0].position.z = 100;  // Where a float's step is 76 times g dt^2.
  EXPECT_NEAR(Trial<float>(scene, one).advance(1000, 1e-4).particles()[0].velocity.z, -1, 1e-4);
}

TEST(FluidPhysics, TheLowestLostParticleIsNamed) {
  const Scene scene = open_space(3);
  Particles particles = particles_of<double>(block(scene, {}, {0.5, 0.5, 0.5}), scene);
  EXPECT_EQ(Trial<double>(scene, particles)->first_lost(), std::nullopt);
  particles[90].velocity.y = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(Trial<double>(scene, particles)->first_lost(), 90);
  particles[7].position.x = -1e16;
  EXPECT_EQ(Trial<double>(scene, particles)->first_lost(), 7);
}

}  // namespace
}  // namespace lissom::pbf
