#include <gmock/gmock.h>

#include <numbers>

#include "solvers/fem/bodies.hpp"

namespace lissom::fem {
namespace {

using testing::HasSubstr;

/// A unit cube on rollers, whose far face is pulled to `stretch`.
Model pulled(int dimensions, const Material& material, double stretch) {
  Model model = cube(dimensions, material);
  model.method = Method::equilibrium;
  model.holds = {fixed(face(model, {1, 0, 0}, 0), {true, false, false}),
                 fixed(face(model, {0, 1, 0}, 0), {false, true, false}),
                 fixed(face(model, {0, 0, 1}, 0), {false, false, true}),
                 fixed(face(model, {1, 0, 0}, 1), {true, false, false})};
  model.holds.back().motion.velocity = {stretch - 1, 0, 0};
  return model;
}

TEST(Statics, UniaxialStretch) {
  struct Row {
    Law law;
    double stretch, lateral, piola;
  };
  // The co-rotated law is linear in the stretches.
  for (const Row row : {Row{Law::polynomial, 0.5, 1.095445, -0.730769},
                        {Law::polynomial, 1.5, 0.869227, 0.383191},
                        {Law::polynomial, 2, 0.774597, 0.653846},
                        {Law::logarithmic, 0.5, 1.210767, -0.935352},
                        {Law::logarithmic, 1.5, 0.880175, 0.378280},
                        {Law::logarithmic, 2, 0.798078, 0.646745},
                        {Law::corotated, 0.9, 1.03, -0.1},
                        {Law::corotated, 1.5, 0.85, 0.5}}) {
    SCOPED_TRACE(testing::Message() << static_cast<int>(row.law) << " at " << row.stretch);
    const Model model = pulled(3, {row.law, 1, 0.3}, row.stretch);
    Trial trial(model);
    ASSERT_EQ(trial.advance(1, 1).failure(), "");
    const double lateral = 1 + trial.state().offsets.back().y;
    EXPECT_NEAR(lateral, row.lateral, 1e-6);
    for (const Stress& stress : stresses(model, trial.state())) {
      ASSERT_NEAR(stress[0] * lateral * lateral, row.piola, 1e-6);
    }
  }
}

TEST(Statics, SmallStrainsGiveYoungsModulusAndPoissonsRatio) {
  for (const int dimensions : {2, 3}) {
    for (const Law law : laws) {
      const Model model = pulled(dimensions, {law, 200, 0.4}, 1 + 1e-6);
      const BodyState state = Trial(model).advance(1, 1).state();
      // Terms of second order are a millionth.
      EXPECT_NEAR(state.offsets.back().y / 1e-6, -0.4, 1e-5);
      EXPECT_NEAR(von_mises(stresses(model, state)[5]) / 200e-6, 1, 1e-5);
      EXPECT_NEAR(totals(model, state).elastic / 100e-12, 1, 1e-3);
    }
  }
}

TEST(Statics, MaterialsAndASpringInSeries) {
  Model model = block({2, 1, 0}, {4, 2, 0}, {Law::corotated, 10, 0});
  model.materials.insert(model.materials.begin(), {Law::corotated, 40, 0});
  for (Index e = 0; e < std::ssize(model.mesh->elements); ++e) {
    model.material_of.push_back(geometry::element_center(*model.mesh, e).x < 1 ? 1 : 0);
  }
  model.method = Method::equilibrium;
  model.holds = {fixed(face(model, {1, 0, 0}, 0))};
  model.loads.resize(model.mesh->nodes.size());
  const std::vector<Index> left = face(model, {1, 0, 0}, 0);
  const std::vector<Index> right = face(model, {1, 0, 0}, 2);
  for (int k = 0; k < 3; ++k) {
    const double share = k == 1 ? 0.5 : 0.25;
    model.loads[right[k]] = {share, 0, 0};
    model.springs.push_back({{left[k], right[k]}, 2 * share, 0, 2});
  }
  // 10 and 40 N/m in series are 8, and the springs add 2.
  Trial trial(model);
  EXPECT_NEAR(trial.advance(1, 0.5).state().offsets.back().x, 0.05, 1e-8);
  EXPECT_NEAR(trial.advance(1, 0.5).state().offsets.back().x, 0.1, 1e-8);
}

Model cantilever(int dimensions, Index k, double gravity) {
  const bool flat = dimensions == 2;
  Model model = block({1, 0.1, flat ? 0 : 0.1}, {10 * k, k, flat ? 0 : k}, {{}, 1e8, 0.3, 1000});
  model.gravity = {0, -gravity, 0};
  model.holds = {fixed(face(model, {1, 0, 0}, 0))};
  model.method = Method::equilibrium;
  return model;
}

Vec3<double> tip_of(const Model& model, const BodyState& state) {
  const std::vector<Index> tip = face(model, {1, 0, 0}, 1);
  Vec3<double> sum;
  for (const Index node : tip) sum += state.displacement(node);
  return sum / static_cast<double>(tip.size());
}

/// By inverse iteration: the static response to loads of mass times the last shape.
double first_frequency(Model model, BodyState shape) {
  const std::vector<double> masses = node_masses(model);
  model.gravity = {};
  model.loads.resize(masses.size());
  model.newton.tolerance = 1e-4;
  double squared = 0;
  for (int iteration = 0; iteration < (model.mesh->dimensions == 2 ? 2 : 3); ++iteration) {
    for (std::size_t i = 0; i < masses.size(); ++i) model.loads[i] = masses[i] * shape.offsets[i];
    shape = Trial(model).advance(1, 1).state();
    double work = 0;
    double inertia = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      work += dot(model.loads[i], shape.offsets[i]);
      inertia += masses[i] * dot(shape.offsets[i], shape.offsets[i]);
    }
    squared = work / inertia;
    for (Vec3<double>& offset : shape.offsets) offset = squared * offset;
  }
  return std::sqrt(squared) / (2 * std::numbers::pi);
}

struct BeamRow {
  int dimensions;
  Index k;
  double tip_mm;
  double hertz;
};

class Cantilever : public testing::TestWithParam<BeamRow> {};

// Linear elasticity with lumped masses on the same meshes.
INSTANTIATE_TEST_SUITE_P(Meshes, Cantilever,
                         testing::Values(BeamRow{3, 1, 3.290, 9.521}, BeamRow{3, 2, 7.486, 6.592},
                                         BeamRow{3, 4, 11.673, 5.528}, BeamRow{3, 8, 13.785, 5.209},
                                         BeamRow{2, 1, 3.444, 10.442}, BeamRow{2, 2, 7.999, 6.896},
                                         BeamRow{2, 4, 12.191, 5.594}, BeamRow{2, 8, 14.062, 5.211},
                                         BeamRow{2, 32, 14.782, 5.083}));

TEST_P(Cantilever, SagsAndRingsAsLinearElasticitySays) {
  const BeamRow row = GetParam();
  // A hundredth of gravity keeps it linear.
  Model model = cantilever(row.dimensions, row.k, 0.0981);
  model.newton.tolerance = 1e-4;
  Trial trial(model);
  ASSERT_EQ(trial.advance(1, 1).failure(), "");
  BodyState sag = trial.state();
  EXPECT_NEAR(-1e5 * tip_of(model, sag).y / row.tip_mm, 1, 0.005);
  // The mesh is symmetric about the plane y = z, and its lowest mode lies in it or across it.
  double lowest = 1e9;
  for (const double sign : {1, -1}) {
    if (row.dimensions == 2 && sign < 0) break;
    const BodyState start = state_of(model, [&](Index i, auto&) {
      return Vec3<double>{0, sag.offsets[i].y, (row.dimensions - 2) * sign * sag.offsets[i].y};
    });
    lowest = std::min(lowest, first_frequency(model, start));
  }
  EXPECT_NEAR(lowest / row.hertz, 1, 0.005);
}

TEST(Statics, ALoadedBeamFollowsTheElastica) {
  // P L^2 / E I = 2 lowers the tip by 0.49346 L and draws it in by 0.16064 L. The mesh is some 4%
  // too stiff, which its small deflection P L^3 / 3 E I measures.
  Model model = cantilever(2, 8, 0);
  const std::vector<Index> tip = face(model, {1, 0, 0}, 1);
  const auto tip_under = [&](double load) {
    model.loads.resize(model.mesh->nodes.size());
    for (const Index node : tip) model.loads[node].y = -load / static_cast<double>(tip.size());
    Trial trial(model);
    EXPECT_EQ(trial.advance(1, 1).failure(), "");
    return tip_of(model, trial.state());
  };
  const double bending_stiffness = -1 / (3 * tip_under(1).y);
  const Vec3<double> end = tip_under(2 * bending_stiffness);
  // Shear and stretch add about (0.1 m / L)^2.
  EXPECT_NEAR(end.y, -0.49346, 0.005);
  EXPECT_NEAR(end.x, -0.16064, 0.005);
}

TEST(Statics, AFloorCarriesTheBody) {
  Model model = block({0.2, 1, 0}, {2, 10, 0}, {{}, 1e7, 0, 1000});
  model.method = Method::equilibrium;
  model.gravity = {0, -10, 0};
  for (const double height : {0.0, -0.3}) {
    model.floor = Floor{{0, 1, 0}, height, 0};
    Trial trial(model);
    ASSERT_EQ(trial.advance(1, 1).failure(), "");
    // The top sinks by rho g L^2 / 2 E, and the floor yields by under 1% of that.
    EXPECT_NEAR(trial.state().offsets[face(model, {0, 1, 0}, 1)[1]].y - height, -5e-4, 5e-6);
  }
}

TEST(Statics, SaysWhenItDoesNotConverge) {
  Model model = cantilever(3, 1, 3000);
  model.newton.max_iterations = 2;
  EXPECT_THAT(Trial(model).advance(1, 1).failure(),
              HasSubstr("the static solver did not converge: it has taken its 2 iterations"));
  model = cantilever(3, 1, 10);
  model.holds.clear();
  EXPECT_THAT(Trial(model).advance(1, 1).failure(), HasSubstr("nothing holds it"));
  // Pressed through itself.
  EXPECT_THAT(Trial(pulled(3, {Law::logarithmic}, -0.5)).advance(1, 1).failure(),
              HasSubstr("did not converge"));
}

TEST(Statics, AnUnloadedBodyTakesNoIteration) {
  const Model model = cantilever(3, 1, 0);
  Trial trial(model);
  EXPECT_EQ(trial.advance(1, 1).failure(), "");
  EXPECT_EQ(trial->effort(0).newton_iterations, 0);
}

}  // namespace
}  // namespace lissom::fem
