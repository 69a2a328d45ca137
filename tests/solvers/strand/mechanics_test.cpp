#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "solvers/strand/strands.hpp"

namespace lissom::strand {
namespace {

using std::numbers::pi;

/// Its elements turn by up to `turn`.
Design crooked(double turn) {
  Design design = uniform(1, {1, 2, 3});
  for (int i = 0; i < 24; ++i) design.drawn.curvatures[i] = 8 * turn / 1.7 * std::sin(1.0 + i * i);
  return design;
}

std::vector<double> gravity_forces(Trial& trial, const Helix& helix) {
  std::vector<Push> pushes;
  pushes.reserve(trial.state.pulls.size());
  for (const Vector& pull : trial.state.pulls) pushes.push_back({int(pushes.size()), pull, {}});
  std::vector<double> forces(helix.coordinates());
  trial.scratch.posture.place(trial.model, helix);
  trial.scratch.posture.add_pushes(pushes, forces);
  return forces;
}

Dense gravity_hessian(Trial& trial) {
  Dense hessian;
  hessian.reset(trial.model.drawn.coordinates());
  trial.scratch.posture.place(trial.model, trial.model.drawn);
  trial.scratch.posture.add_hessian(trial.state.pulls, hessian);
  return hessian;
}

Dense mass_matrix(Trial& trial, double inertia) {
  trial.scratch.posture.place(trial.model, trial.model.drawn);
  std::vector<Form> forms;
  for (int s = 0; const Site& site : trial.model.sites) {
    const Vector& t = trial.scratch.posture[s].tangent;
    forms.push_back({s++, axial(t, site.mass, site.mass), axial(t, inertia * site.weight, 0)});
  }
  Dense matrix;
  matrix.reset(trial.model.drawn.coordinates());
  trial.scratch.posture.add_forms(forms, matrix);
  return matrix;
}

Dense diagonal(const std::vector<double>& values) {
  Dense matrix;
  matrix.reset(static_cast<int>(values.size()));
  matrix.add_diagonal(1, values);
  return matrix;
}

/// By a coordinate, to fourth order.
template <class Function>
auto derivative(const Helix& helix, int i, const Function& of) {
  const auto at = [&](double shift) {
    Helix moved = helix;
    moved.curvatures[i] += shift;
    return of(moved);
  };
  const double h = 0.01;
  return (8 * (at(h) - at(-h)) - (at(2 * h) - at(-2 * h))) / (12 * h);
}

void expect_true_derivatives(const Design& design, double tolerance) {
  Trial trial(design, earth());
  const Helix& helix = trial.model.drawn;
  const std::vector<double> forces = gravity_forces(trial, helix);
  const Dense hessian = gravity_hessian(trial);
  const auto potential = [&](const Helix& moved) {
    double sum = 0;
    for (const Site& s : trial.model.sites) sum += s.mass * pose_at(moved, s.distance).position.z;
    return sum;
  };
  double force_error = 0, hessian_error = 0, hessian_size = 0;
  for (int i = 0; i < 24; ++i) {
    force_error += std::pow(forces[i] + derivative(helix, i, potential), 2);
    for (int j = 0; j <= i; ++j) {
      const auto force = [&](const Helix& moved) { return gravity_forces(trial, moved)[i]; };
      hessian_error += std::pow(hessian(i, j) + derivative(helix, j, force), 2);
      hessian_size += std::pow(hessian(i, j), 2);
    }
  }
  EXPECT_LT(std::sqrt(force_error / inner(forces, forces)), tolerance);
  EXPECT_LT(std::sqrt(hessian_error / hessian_size), tolerance);
}

TEST(StrandForces, AreTheDerivativesOfThePotential) {
  expect_true_derivatives(crooked(1.3), 1e-10);
  // A point inside an element has only the order of the running integrals.
  Design beaded = crooked(4);
  beaded.loads.emplace_back().distance = 0.59;
  beaded.loads.back().mass = 2;
  expect_true_derivatives(beaded, 1e-6);
}

TEST(StrandForces, TheMassMatrixGivesTheKineticEnergy) {
  Trial trial(crooked(1.3), earth());
  const Helix& helix = trial.model.drawn;
  const Dense mass = mass_matrix(trial, 0.01);
  Dense exact;
  exact.reset(24);
  for (const Site& site : trial.model.sites) {
    std::array<Vector, 24> shifts;
    std::array<double, 24> spins{};
    for (int i = 0; i < 24; ++i) {
      const auto place = [&](const Helix& h) { return pose_at(h, site.distance).position; };
      const auto axis = [&](const Helix& h) { return pose_at(h, site.distance).frame.axis[1]; };
      shifts[i] = derivative(helix, i, place);
      spins[i] = dot(derivative(helix, i, axis), pose_at(helix, site.distance).frame.axis[2]);
      for (int j = 0; j <= i; ++j) {
        exact(i, j) += site.weight * (dot(shifts[i], shifts[j]) + 0.01 * spins[i] * spins[j]);
      }
    }
  }
  for (int i = 0; i < 24; ++i) {
    for (int j = 0; j <= i; ++j) {
      EXPECT_NEAR(mass(i, j), exact(i, j), 1e-7 * std::sqrt(exact(i, i) * exact(j, j)));
    }
  }
  Trial straight(uniform(1), earth());
  EXPECT_FALSE(mass_matrix(straight, 0).factor());
  EXPECT_TRUE(mass_matrix(straight, 1e-6).factor());
}

TEST(StrandStatics, ConvergesToTheElasticaGreenhillsHeightAndTheFirstFrequency) {
  // The weight, and the elastica's tip.
  const std::array<std::pair<double, Vector>, 4> exact{{{1, {0.9912464, 0, -0.1234714}},
                                                        {10, {0.6563538, 0, -0.7001997}},
                                                        {100, {0.1592234, 0, -0.9375239}},
                                                        {1000, {0.04598645, 0, -0.9811413}}}};
  struct Row {
    int elements;
    std::array<double, 4> errors;
    double greenhill, frequency;
  };
  for (const Row& row : {Row{4, {2.5e-3, 1.2e-2, 3.6e-2, 7.7e-2}, 7.98737, 3.55905},
                         Row{8, {6.4e-4, 2.9e-3, 9.5e-3, 2.8e-2}, 7.87513, 3.52668},
                         Row{16, {1.6e-4, 7.2e-4, 2.3e-3, 8.0e-3}, 7.84681, 3.51868},
                         Row{32, {4.0e-5, 1.8e-4, 5.7e-4, 1.9e-3}, 7.83972, 3.51668}}) {
    for (int k = 0; k < 4; ++k) {
      Trial trial(uniform(exact[k].first, ahead, {}, row.elements), earth());
      ASSERT_TRUE(trial.settle());
      // The errors are known to two digits.
      EXPECT_NEAR(norm(trial.tip() - exact[k].second) / row.errors[k], 1, 0.035) << row.elements;
    }
    Trial column(uniform(1, up, {}, row.elements), earth());
    EXPECT_NEAR(1 / column.needed(), row.greenhill, 6e-6);
    const double slowest =
        largest_eigenvalue(mass_matrix(column, 1e-6), diagonal(column.model.stiffness));
    EXPECT_NEAR(1 / std::sqrt(slowest), row.frequency, 6e-6);
  }
}

TEST(StrandBalance, KnowsTheWeightAtWhichEachShapeFalls) {
  struct Row {
    Vector tangent, rates;
    double critical, bound;
  };
  for (const Row& row :
       {Row{up, {}, 7.875, 6.06}, Row{ahead, {}, 11.523, 10.11}, Row{up, {0, pi, 0}, 13.571, 10.56},
        Row{ahead, {0, pi / 2, 0}, 25.647, 22.18}, Row{down, {8, 6, 0}, 40.743, 33.66}}) {
    Trial trial(uniform(1, row.tangent, row.rates), earth());
    trial.balance();
    EXPECT_NEAR(1 / trial.needed(), row.critical, 6e-4);
    // The simpler bound from the least eigenvalues of H and K.
    Dense negative;
    negative.reset(24);
    negative.add(-1, gravity_hessian(trial));
    const double least = largest_eigenvalue(negative, diagonal(std::vector<double>(24, 1)));
    EXPECT_NEAR(trial.model.stiffness.front() / least, row.bound, 6e-3);
  }
  Trial hanging(uniform(1e4, down), earth());
  hanging.balance();
  EXPECT_EQ(hanging.needed(), 0);
}

TEST(StrandBalance, RestsAsDrawnAndGivesAHorizontalBeamItsMoment) {
  Trial trial(crooked(2), earth());
  const Vector drawn = trial.tip();
  trial.balance();
  ASSERT_TRUE(trial.run(0.05, 100));
  EXPECT_LT(norm(trial.tip() - drawn), 1e-13);

  Trial beam(uniform(5), earth());
  beam.balance();
  for (int e = 0; e < 8; ++e) {
    // The mean of (1 - s)^2 / 2 over the element.
    const double moment = (std::pow(1 - e / 8.0, 3) - std::pow(1 - (e + 1) / 8.0, 3)) * 8 / 6;
    EXPECT_NEAR(beam.model.natural[3 * e + 1], -5 * moment, 1e-13);
  }
}

TEST(StrandStatics, LeavesAnUnstableEquilibrium) {
  for (const double weight : {7.8, 8.0, 30.0, 1e3, 1e5}) {
    Trial column(uniform(weight, up), earth());
    ASSERT_TRUE(column.settle()) << weight;
    EXPECT_EQ(column.tip().z < 0.999, weight > 7.875) << weight;
    EXPECT_EQ(column.tip().z < -0.5, weight > 20) << weight;
    EXPECT_LT(column.needed(), 1 + 1e-5);
  }
  Trial beam(uniform(12), earth());
  beam.balance();
  ASSERT_TRUE(beam.settle());
  EXPECT_GT(std::abs(beam.tip().y), 0.05);
}

TEST(StrandStatics, FindsAMinimumOfTheEnergyFromFarAway) {
  for (int k = 0; k < 40; ++k) {
    Design design = uniform(std::pow(10, k % 5), {std::sin(k), std::cos(3 * k), std::cos(k)});
    for (int i = 0; i < 24; ++i) {
      design.drawn.curvatures[i] = 10 * std::sin(k + i * i);
      design.natural.push_back(10 * std::cos(k * k + 7 * (i % 3) + i / 12));
    }
    Trial trial(design, earth());
    ASSERT_TRUE(trial.settle()) << k;
    const double least = trial.energy();
    const Helix rest = trial.state.helix;
    for (int d = 0; d < 10; ++d) {
      for (int i = 0; i < 24; ++i) {
        trial.state.helix.curvatures[i] = rest.curvatures[i] + 1e-4 * std::sin(d + (d + 1) * i * i);
      }
      EXPECT_GT(trial.energy(), least) << k;
    }
  }
}

TEST(StrandDynamics, ANudgedArchReturnsOnlyBelowItsCriticalWeight) {
  for (const double share : {0.95, 1.05}) {
    Design design = uniform(share * 13.571, up, {0, pi, 0});
    for (Material& material : design.materials) material.relaxation_time = 0.2;
    for (Material& material : design.materials) material.damping = 0.3;
    Trial trial(design, earth());
    const Vector drawn = trial.tip();
    trial.balance();
    for (double& curvature : trial.state.helix.curvatures) curvature += 0.01;
    ASSERT_TRUE(trial.run(0.1, 4000));
    EXPECT_NEAR(norm(trial.tip() - drawn), share < 1 ? 0 : 1.5, share < 1 ? 2e-14 : 0.05);
  }
}

TEST(StrandDynamics, AReleasedStrandConvergesToTheExactSwing) {
  // From a high-order integrator of the same eight elements.
  const Vector exact{-0.57578, 0, -0.69157};
  const auto tip_with = [](double dt) {
    Trial trial(uniform(100), earth());
    EXPECT_TRUE(trial.run(dt, static_cast<int>(std::lround(2 / dt))));
    return trial.tip();
  };
  for (const auto& [dt, error] :
       {std::pair{0.04, 0.086}, {0.02, 0.048}, {0.01, 0.026}, {0.005, 0.013}}) {
    EXPECT_LT(norm(tip_with(dt) - exact), error) << dt;
  }
  // The step is of first order, so this cancels most of its error.
  EXPECT_LT(norm(2 * tip_with(0.00025) - tip_with(0.0005) - exact), 5e-5);
}

TEST(StrandDynamics, GainsNoEnergyAtAnyStep) {
  for (const double weight : {10.0, 1000.0, 5000.0}) {
    for (const double dt : {0.003, 0.1, 1.0}) {
      Trial trial(uniform(weight, {1, 0, 0.3}, {1, 2, 1}), earth());
      const double start = trial.energy();
      while (trial.time < 4) {
        ASSERT_TRUE(trial.run(dt));
        ASSERT_LE(trial.energy(), start) << weight << " " << dt << " " << trial.time;
      }
    }
  }
}

TEST(StrandDynamics, ATautStrandComesToRestAtAnyStep) {
  for (const double dt : {0.002, 0.005, 0.02, 0.1}) {
    Design design = uniform(1e4, down, {0, 0.1, 0.05});
    design.natural.assign(24, 0);
    design.loads.emplace_back().distance = 1;
    design.loads.back().force = 100 * down;
    Trial trial(design, earth());
    for (Material& material : trial.model.materials) material.damping = 10;
    ASSERT_TRUE(trial.run(dt, static_cast<int>(4 / dt)));
    EXPECT_LT(norm(trial.tip() - down), 1e-6) << dt;
  }
}

TEST(StrandDynamics, AnAcceleratingRootActsAsGravity) {
  Design design = uniform(10);
  for (Material& material : design.materials) material.relaxation_time = 0.5;
  Trial trial(design, earth({}));
  trial.model.root = [](double t) { return geometry::Pose<double>{t * t / 2 * up, {}, {}, {}}; };
  ASSERT_TRUE(trial.run(0.05, 1500));
  Trial heavy(design, earth());
  ASSERT_TRUE(heavy.settle());
  EXPECT_LT(norm(trial.tip() - trial.state.helix.root.position - heavy.tip()), 1e-6);
  EXPECT_LT(norm(trial.measures().root_force - up), 1e-6);
}

TEST(StrandDynamics, ASpinningRootPullsAndStiffensAsTheoryHasIt) {
  // A blade that turns at 3 sqrt(EI / (mu L^4)) flaps at 4.7973 of the same.
  Design design = uniform(1, ahead, {}, 16);
  for (Material& material : design.materials) material.relaxation_time = 0.3;
  Trial trial(design, earth({}));
  trial.model.root = [](double t) {
    return geometry::Pose<double>{{}, geometry::rotation_by(3 * t * up), {}, {}};
  };
  ASSERT_TRUE(trial.run(0.01, 1500));
  EXPECT_NEAR(norm(trial.measures().root_force), 4.5, 0.01);
  for (Material& material : trial.model.materials) material.relaxation_time = 0;
  for (int e = 0; e < 16; ++e) trial.state.helix.curvatures[3 * e + 1] += 1e-3 * (16 - e) / 16;
  ASSERT_TRUE(trial.run(0.01, 100));
  std::vector<double> crossings;
  for (double last = trial.tip().z; crossings.size() < 5 && trial.time < 30;) {
    ASSERT_TRUE(trial.run(0.002));
    const double z = trial.tip().z;
    if (z * last < 0) crossings.push_back(trial.time - 0.002 * z / (z - last));
    last = z;
  }
  EXPECT_NEAR(4 * pi / (crossings.back() - crossings.front()), 4.7973, 0.01);
}

TEST(StrandWind, BendsAStiffStrandAsABeamAndTrailsASoftOneAtTheCriticalAngle) {
  const auto blown = [](double weight, const Vector& gravity, double drag) {
    Design design = uniform(weight, down, {}, 32);
    for (Material& material : design.materials) material.radius = 0.01;
    World world = earth(gravity);
    world.wind = Wind{
        .velocity = {2, 0, 0}, .gust = {}, .slowness = {}, .density = 25 * drag, .coefficient = 1};
    return Trial(design, world);
  };
  Trial stiff = blown(0.01, {}, 1);
  ASSERT_TRUE(stiff.settle());
  EXPECT_NEAR(stiff.tip().x, 0.01 / 8, 1e-6);
  // Far from the root, drag cos^2 = weight sin, for the angle from the vertical.
  for (const double drag : {1.0, 10.0}) {
    const double sine = (std::sqrt(1 + 4 * drag * drag) - 1) / (2 * drag);
    Trial soft = blown(1e5, down, drag);
    ASSERT_TRUE(soft.settle());
    EXPECT_NEAR(pose_at(soft.state.helix, 0.9).frame.tangent().x, sine, 1e-3) << drag;
  }
  Trial resting = blown(30, down, 1);
  Trial moving = blown(30, down, 1);
  ASSERT_TRUE(resting.settle() && moving.run(0.05, 400));
  EXPECT_LT(norm(moving.tip() - resting.tip()), 1e-3);
}

}  // namespace
}  // namespace lissom::strand
