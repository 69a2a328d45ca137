#include <gtest/gtest.h>

#include <numbers>

#include "solvers/spline/beam.hpp"
#include "solvers/spline/elastic.hpp"
#include "solvers/spline/measures.hpp"
#include "solvers/spline/statics.hpp"

namespace lissom::spline {
namespace {

using Fours = std::vector<Four>;
using std::numbers::pi;

/// Curved in space, unlike in its two bending stiffnesses, twisted, and far from rest.
Beam awkward_beam() {
  Design design;
  design.curve = [](double s) { return Vector{std::cos(2 * s), std::sin(2 * s), s}; };
  design.section = [](double s) { return Section{30, {1 + s, 2.5, 0.7}, 1, 0.1, 0, 0}; };
  design.natural = [](double s) { return Vector{0.3, -s, 0.5}; };
  design.twist = 1.5;
  design.stations = {0.63};
  return {{{0, 0.2, 0.45, 0.7, 1}, std::vector{0.45}}, design};
}

Fours uneven_shift(int points, double size) {
  Fours shift(points);
  for (int i = 0; i < points; ++i) {
    shift[i] = size * Four(std::sin(i), std::cos(2 * i), std::sin(3 * i + 1), 4 * std::cos(i));
  }
  return shift;
}

Fours nudged(Fours shift, int column, double by) {
  shift[column / 4].set(column % 4, shift[column / 4][column % 4] + by);
  return shift;
}

Totals totals_after(const Model& model, State state, const Fours& shift) {
  commit(model, state, shift);
  Totals totals;
  add_totals(model, state, {}, totals);
  return totals;
}

TEST(SplineForces, AreTheGradientOfTheEnergyFarFromTheReference) {
  const Beam beam = awkward_beam();
  const Model& model = beam.model();
  const Fours shift = uneven_shift(model.points(), 0.06);
  ASSERT_GT(largest_turn(model, beam.start(), shift), 0.4);
  Fours gradient(model.points());
  add_elastic_gradient(model, beam.start(), {.shift = shift}, gradient);
  for (int column = 0; column < 4 * model.points(); ++column) {
    const auto energy = [&](double by) {
      return totals_after(model, beam.start(), nudged(shift, column, by)).elastic_energy();
    };
    // Central differences of an energy of about 10 are good to 1e-8 at this step.
    EXPECT_NEAR(gradient[column / 4][column % 4], (energy(1e-6) - energy(-1e-6)) / 2e-6, 1e-6);
  }
}

TEST(SplineForces, AtTheMidpointTheirWorkIsTheChangeOfEnergy) {
  const Beam beam = awkward_beam();
  const Model& model = beam.model();
  const Fours shift = uneven_shift(model.points(), 0.06);
  const double change = totals_after(model, beam.start(), shift).elastic_energy() -
                        totals_after(model, beam.start(), Fours(model.points())).elastic_energy();
  const auto missed = [&](double weight) {
    Fours gradient(model.points());
    add_elastic_gradient(model, beam.start(), {shift, weight}, gradient);
    double work = 0;
    for (int i = 0; i < model.points(); ++i) work += (gradient[i] * shift[i]).sum();
    return std::abs(work / change - 1);
  };
  // Of what the plain rule misses, the fading leaves (0.01 rad / the turn)^2.
  EXPECT_GT(missed(0.5 + 1e-12), 1e-3);
  EXPECT_LT(missed(0.5), 0.01 * missed(0.5 + 1e-12));
}

TEST(SplineForces, TheNewtonMatrixIsTheirDerivative) {
  const Beam beam = awkward_beam();
  const Model& model = beam.model();
  const Fours shift = uneven_shift(model.points(), 0.06);
  Forcing forcing;
  forcing.pulls = {
      {.force = {1, 2, 3},
       .torque = {0.4, -1, 2},
       .anchor = {{1, 1, 0}, geometry::rotation_by({0.3, 0.2, 1}), {0, 1, 0}, {1, 0, 2}},
       .stiffness = 5,
       .damping = 0.3,
       .turning_stiffness = 2,
       .turning_damping = 0.1}};
  // At a weight of exactly 1/2 the forces have a further term, which the matrix leaves out.
  for (const double weight : {0.6, 1.0}) {
    const auto residual = [&](const Fours& at) {
      Fours sum(model.points());
      add_elastic_gradient(model, beam.start(), {at, weight, 7}, sum);
      add_pulls(model, beam.start(), {at, weight, 7}, forcing, sum);
      return sum;
    };
    const Trial trial{shift, weight, 7};
    Fours tensions(model.spans.size());
    predict_tensions(model, beam.start(), trial, Fours(model.points()), tensions);
    Band matrix;
    matrix.reset(model.points());
    add_elastic_stiffness(model, beam.start(), trial, tensions, matrix);
    add_pull_stiffness(model, beam.start(), trial, forcing, matrix);
    for (int column = 0; column < 4 * model.points(); ++column) {
      const Fours after = residual(nudged(shift, column, 1e-6));
      const Fours before = residual(nudged(shift, column, -1e-6));
      for (int point = 0; point < model.points(); ++point) {
        const Four ours = std::abs(point - column / 4) <= reach ? matrix.at(point, column) : Four();
        const Four error = ours - 5e5 * (after[point] - before[point]);
        EXPECT_LT(sqrt(error * error).sum(), 1e-5) << point << ' ' << column;
      }
    }
  }
}

TEST(SplineForces, ARigidTurnInManyStepsStoresNoEnergy) {
  Design design;
  design.curve = [](double s) { return Vector{s, 0, 0}; };
  design.section = [](double) { return Section{100, {1, 3, 2}, 1, 0.1, 0, 0}; };
  const Beam beam({{0, 0.3, 0.6, 1}, {}}, design);
  State state = beam.start();
  // The tangent goes round a cone, and comes back turned about itself by the cone's solid angle.
  const Vector axis{0.6, 0, 0.8};
  constexpr int steps = 2000;
  for (int step = 0; step < steps; ++step) {
    Fours shift;
    for (const Four& point : state.points) {
      const Vector turned = geometry::rotation_by(2 * pi / steps * axis).apply(point.place());
      shift.emplace_back(turned - point.place(), 0);
    }
    commit(beam.model(), state, shift);
  }
  EXPECT_LT(totals_after(beam.model(), state, Fours(6)).elastic_energy(), 1e-20);
  const Vector director = cuts_of(beam.model(), state, std::vector{beam.station(0.5)})[0].director;
  EXPECT_NEAR(director.z, std::cos(2 * pi * (1 - 0.6)), 1e-5);
}

/// The paper's beam, hanging in equilibrium.
class Hanging {
 public:
  explicit Hanging(int points) : beam_(make(points)), state_(beam_.start()) {
    forcing_ = {.gravity = {0, -9.81, 0}, .holds = {{}}, .pulls = {}};
    Effort effort;
    EXPECT_TRUE(settle(beam_.model(), state_, forcing_, effort));
  }

  int freedoms() const { return 4 * beam_.model().points() - 3; }
  void add_spring(double stiffness) { forcing_.pulls = {{.station = 1, .stiffness = stiffness}}; }

  /// [rad/s], counted from 1, by bisection: K - w^2 M has a negative pivot for each one below w.
  double frequency(int number) {
    const Model& model = beam_.model();
    const Fours still(model.points());
    Fours tensions(model.spans.size());
    predict_tensions(model, state_, {.shift = still}, still, tensions);
    double low = 0;
    double high = 4000;
    while (high - low > 1e-7) {
      const double middle = (low + high) / 2;
      Band matrix;
      matrix.reset(model.points());
      add_elastic_stiffness(model, state_, {.shift = still}, tensions, matrix);
      add_pull_stiffness(model, state_, {.shift = still}, forcing_, matrix);
      add_rows(model.mass, Four(-middle * middle), matrix);
      matrix.add_diagonal(0, 0, {1e15, 1e15, 1e15, 0});
      (matrix.factor().value_or(number) >= number ? high : low) = middle;
    }
    return low;
  }

 private:
  static Beam make(int points) {
    std::vector<double> cuts(points - 2);
    for (int k = 0; k <= points - 3; ++k) cuts[k] = k / (points - 3.0);
    const double area = pi * 25e-6;
    const double bending = 1e6 * area * 25e-6 / 4;
    Design design;
    design.curve = [](double s) { return Vector{0, -0.5 * s, 0}; };
    design.section = [=](double) {
      return Section{1e6 * area, {bending, bending, bending / 1.45}, 2, 2.5e-5, 0, 0};
    };
    design.reduced = false;
    design.stations = {0, 1};
    design.holds = {{}};
    return {{cuts, {}}, design};
  }

  Beam beam_;
  State state_;
  Forcing forcing_;
};

TEST(HangingSpline, HasTheReferenceFrequencies) {
  Hanging beam(20);
  // The first is the free turn about the vertical, and each swing comes twice.
  EXPECT_NEAR(beam.frequency(2), 5.14803, 1e-5);
  EXPECT_NEAR(beam.frequency(3), 5.14803, 1e-5);
  EXPECT_NEAR(beam.frequency(4), 12.0598, 1e-4);
  // The first mode of torsion with free ends: pi / L sqrt(G / rho).
  const double torsion = 2 * pi * std::sqrt(1e6 / 2.9 * pi * 25e-6 / 2);
  int number = 6;
  while (beam.frequency(number) < torsion - 0.01) ++number;
  EXPECT_NEAR(beam.frequency(number), torsion, 1e-5);
}

TEST(HangingSpline, AnExplicitStepWouldHaveTheReferenceLimits) {
  EXPECT_NEAR(2 / Hanging(5).frequency(17), 0.0104, 5e-5);
  for (const auto& [points, limit] :
       {std::pair{5, 9.9e-3}, {8, 4.5e-3}, {12, 2.5e-3}, {20, 1.4e-3}}) {
    Hanging beam(points);
    beam.add_spring(200);
    EXPECT_NEAR(2 / beam.frequency(beam.freedoms()), limit, 5e-5) << points;
  }
}

}  // namespace
}  // namespace lissom::spline
