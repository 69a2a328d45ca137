#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <set>

#include "solvers/pbf/rope.hpp"
#include "solvers/pbf/scenes.hpp"
#include "solvers/pbf/walls.hpp"
#include "studies/constraints/lattice.hpp"
#include "studies/constraints/model.hpp"
#include "studies/constraints/pairs.hpp"

namespace lissom::constraints {
namespace {

constexpr double spacing = pbf::d;
constexpr double dt = 0.02;

class Draws {
 public:
  /// Within 1 of zero.
  double number() {
    ++key_.element;
    return 2 * uniform(key_) - 1;
  }
  Point point(int dimensions) { return {number(), number(), dimensions == 3 ? number() : 0}; }

 private:
  RandomKey key_;
};

using Variant = std::tuple<ModelKind, bool, int>;

/// A model whose weights are all away from their start, and a step of its solver.
class EveryModel : public testing::TestWithParam<Variant> {
 public:
  EveryModel() {
    std::tie(design.kind, design.as_in_thesis, design.dimensions) = GetParam();
    design.spacing = spacing;
    design.radius = pbf::open_space(design.dimensions).radius;
    design.dt = dt;
    design.iterations = 4;
    model = make_model(design);
    weights = model->first_weights({});
    for (double& weight : weights) weight += 0.1 * draws.number();
    model->set_weights(weights);
  }

  Observation observe() {
    return design.kind == ModelKind::rope ? observe_rope() : observe_fluid();
  }

  Design design;
  std::unique_ptr<Model> model;
  std::vector<double> weights;
  Draws draws;

 private:
  static Points positions(const std::vector<pbf::Particle<double>>& particles) {
    Points points(particles.size());
    std::ranges::transform(particles, points.begin(), &pbf::Particle<double>::position);
    return points;
  }

  /// Thrown at the floor of a tank that repeats along x.
  Observation observe_fluid() {
    pbf::Scene scene = pbf::open_space(design.dimensions);
    scene.projection.iterations = design.iterations;
    const auto learned = std::get<pbf::LearnedFluid>(model->constraint());
    scene.learned = std::make_shared<pbf::LearnedFluid>(learned);
    if (!learned.viscosity.empty()) scene.viscosity = 0;
    // The thesis's viscosity model is told of no forces.
    if (design.kind != ModelKind::viscosity || !design.as_in_thesis) {
      scene.forces = {.gravity = {1, -5, 0}, .central = 2, .center = {0.3, 0, 0}, .drag = 2};
    }
    scene.tank = {{{}, pbf::flat(scene, {0.6, 1, 0.3})}, {true, false, false}, {}};
    auto particles = pbf::particles_of<double>(pbf::block(scene, {}, {0.6, 0.3, 0.3}, 0.2), scene);
    for (auto& particle : particles) {
      particle.velocity = Point{1.5, -1, 0} + 0.5 * draws.point(design.dimensions);
    }
    particles.front().velocity.y = -8;
    pbf::Trial<double> trial(scene, particles);
    Observation seen;
    seen.before = positions(particles);
    seen.now = positions(trial.advance(1, dt).particles());
    seen.next = positions(trial.advance(1, dt).particles());
    for (const auto& wall : pbf::wall_particles(scene).still) seen.solids.push_back(wall.position);
    seen.surroundings = {scene.forces, scene.viscosity, scene.walls(), scene.period()};
    return seen;
  }

  /// Its last segment is stretched beyond the table.
  Observation observe_rope() {
    const pbf::Rope rope{spacing,
                         design.iterations,
                         std::get<pbf::LearnedRope>(model->constraint()).constraints,
                         {1, 0, 0, 0, 0, 0, 0},
                         {0, -9.81, 0},
                         1};
    std::vector<pbf::Particle<double>> particles(rope.pinned.size());
    for (std::size_t i = 1; i < particles.size(); ++i) {
      particles[i].position = particles[i - 1].position +
                              spacing * (Point{0.9, 0, 0} + 0.4 * draws.point(design.dimensions));
      particles[i].velocity = draws.point(design.dimensions);
    }
    particles.back().velocity = {10, 1, 0};
    Observation seen;
    seen.now = positions(particles);
    for (const auto& particle : particles)
      seen.before.push_back(particle.position - dt * particle.velocity);
    pbf::step_rope(rope, dt, particles);
    seen.next = positions(particles);
    seen.pinned = rope.pinned;
    seen.surroundings.forces = {.gravity = rope.gravity, .center = {}, .drag = rope.drag};
    return seen;
  }
};

TEST_P(EveryModel, ProjectsAsItsSolverDoes) {
  const Observation seen = observe();
  const Points result = model->project(seen);
  const Points predicted = predict(seen, dt);
  const pbf::Period<double>& period = seen.surroundings.period;
  double moved = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    // A known viscosity goes through a table, which is within 1e-4 of Poly6.
    const double tolerance = seen.surroundings.viscosity > 0 ? 1e-5 : 1e-11;
    EXPECT_LT(norm(period.shortest(result[i] - seen.next[i])), tolerance * spacing) << i;
    moved = std::max(moved, norm(period.shortest(result[i] - predicted[i])));
  }
  EXPECT_GT(moved, 0.02 * spacing);
}

TEST_P(EveryModel, HasTheGradientOfCentralDifferences) {
  const Observation seen = observe();
  Points by_result(seen.next.size());
  for (Point& by : by_result) by = draws.point(design.dimensions) / spacing;
  model->project(seen);
  model->reverse(by_result);
  std::vector<double> gradient(weights.size(), NAN);
  model->write_gradient(gradient);

  const auto loss = [&](const std::vector<double>& direction, double step) {
    std::vector<double> moved = weights;
    for (std::size_t k = 0; k < moved.size(); ++k) moved[k] += step * direction[k];
    model->set_weights(moved);
    const Points result = model->project(seen);
    double sum = 0;
    for (std::size_t i = 0; i < result.size(); ++i)
      sum += dot(by_result[i], result[i] - seen.next[i]);
    return sum;
  };
  // Each stretch of weights has a direction of its own, so a small term cannot hide behind a large.
  constexpr std::size_t stretch = 290;
  for (std::size_t first = 0; first < weights.size(); first += stretch) {
    std::vector<double> direction(weights.size());
    for (std::size_t k = first; k < std::min(first + stretch, weights.size()); ++k) {
      direction[k] = std::copysign(1.5 + draws.number(), gradient[k]) / stretch;
    }
    constexpr double step = 1e-4;
    const double expected = (loss(direction, step) - loss(direction, -step)) / (2 * step);
    const double found =
        std::inner_product(direction.begin(), direction.end(), gradient.begin(), 0.0);
    EXPECT_GT(found, 0) << first;
    EXPECT_NEAR(found, expected, 1e-5 * std::abs(expected)) << first;
  }
}

std::vector<Variant> variants() {
  std::vector<Variant> all;
  for (int k = 0; k <= static_cast<int>(ModelKind::rope); ++k) {
    const auto kind = static_cast<ModelKind>(k);
    all.emplace_back(kind, false, 2);
    if (kind != ModelKind::kernel && kind != ModelKind::rope) all.emplace_back(kind, true, 2);
    if (k >= static_cast<int>(ModelKind::gnn_two_layer)) all.emplace_back(kind, false, 3);
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Constraints, EveryModel, testing::ValuesIn(variants()));

TEST(Pairs, AreThoseOfAllAgainstAll) {
  Draws draws;
  for (const int dimensions : {2, 3}) {
    // Two cells along x, and many along y.
    const pbf::Period<double> period{{}, {0.7, 2, 0}};
    Points places(150);
    for (Point& place : places) place = draws.point(dimensions);
    constexpr int fluid = 100;
    std::multiset<std::pair<int, int>> expected;
    std::multiset<std::pair<int, int>> found;
    for (int i = 0; i < fluid; ++i) {
      for (int j = i + 1; j < std::ssize(places); ++j) {
        if (norm(period.shortest(places[i] - places[j])) < 0.3) expected.emplace(i, j);
      }
    }
    for (const auto [i, j] : find_pairs(places, fluid, 0.3, period, dimensions))
      found.emplace(i, j);
    EXPECT_GT(expected.size(), 100);
    EXPECT_EQ(found, expected);
  }
}

TEST(Lattice, MeasuresKernelsAgainstPoly6) {
  const Lattice lattice(2, 0.4);
  const double peak = 1 / pbf::lattice_sums(2, 0.4, 1, pbf::KernelKind::poly6_spiky).poly6;
  const auto bell = [&](double power) {
    return pbf::tabulate_radial([&](double q) { return peak * std::pow(1 - q * q, power); });
  };
  // t^2 - t^3 is at most 4 / 27, and the integral of q^3 (1 - q^2)^n is 1 / (2 (n + 1) (n + 2)).
  EXPECT_NEAR(lattice.poly6_error(bell(2)), 4.0 / 27, 1e-3);
  EXPECT_NEAR(lattice.xsph_coefficient(bell(2)), 20.0 / 12, 1e-3);
}

}  // namespace
}  // namespace lissom::constraints
