// Equilibria against boundary-value solutions of the continuous rod.

#include <array>

#include "solvers/implicit_rod/run.hpp"

namespace lissom::coupled::test {
namespace {

double tip_angle(const Case& run) {
  const Vector& tangent = run.state.rods.edges.back().tangent;
  return std::atan2(-tangent.z, tangent.x);
}

TEST(StaticReferences, HeavyCantilever) {
  // Weight over stiffness; the tip's x, drop, their ratio and angle; the curvature at the root.
  const std::vector<std::array<double, 6>> rows{
      {0.1, 0.9999107, 0.01249844, 0.01249955, 0.01666509, 0.04999688},
      {1, 0.9912464, 0.1234714, 0.1245618, 0.1651156, 0.4969334},
      {3, 0.9315112, 0.3396484, 0.3646208, 0.4635411, 1.427547},
      {10, 0.6563538, 0.7001997, 1.066802, 1.052643, 3.742191},
      {30, 0.3427637, 0.8730924, 2.547214, 1.448137, 7.237786},
      {100, 0.1592234, 0.9375239, 5.888105, 1.564107, 13.69324},
      {1000, 0.04598645, 0.9811413, 21.33544, 1.570796, 44.29766}};
  for (const auto& [gamma, x, drop, ratio, angle, curvature] : rows) {
    SCOPED_TRACE(gamma);
    Model model = beam(400, {0, 0, -gamma});
    const Control root = hold(model, 0, true);
    Case run(model);
    run.settle({root});
    // The error goes with the square of the angle at the first hinge.
    const double error = 1e-5 + std::pow(curvature / 400, 2) / 4;
    EXPECT_NEAR(run.tip().x / x, 1, error);
    EXPECT_NEAR(-run.tip().z / drop, 1, error);
    EXPECT_NEAR(-run.tip().z / run.tip().x / ratio, 1, error);
    EXPECT_NEAR(tip_angle(run) / angle, 1, error);
    const rod::Measures measures = rod::measure(model.rods, run.state.rods, model.gravity);
    EXPECT_NEAR(norm(measures.clamp_torques[0]) / curvature, 1, error);
  }
}

TEST(StaticReferences, RoundBeamConvergesAtSecondOrder) {
  const auto error = [](int edges) {
    Model model =
        model_of(straight({}, {1, 0, 0}, edges, 0.005, round_section(0.005, 1.5696e8, 1000)),
                 {0, 0, -9.81}, edges != 64);
    const Control root = hold(model, 0, true);
    Case run(model);
    run.settle({root});
    return norm(run.tip() - Vector{0.6563538, 0, -0.7001997});
  };
  EXPECT_LT(error(64), 2e-4);
  // These two are inextensible, as the reference is.
  EXPECT_NEAR(std::log2(error(96) / error(192)), 2, 0.1);
}

TEST(StaticReferences, TipLoad) {
  // The load; the tip's drop, shortening and angle.
  const std::vector<std::array<double, 4>> rows{
      {0.2, 0.06636448, 0.002646548, 0.09963616}, {0.5, 0.1621436, 0.01591896, 0.2445336},
      {1, 0.3017208, 0.05643324, 0.4613519},      {2, 0.4934575, 0.1606417, 0.7817498},
      {3, 0.6032534, 0.2544202, 0.9860169},       {4, 0.6699642, 0.3289412, 1.121239},
      {5, 0.7137915, 0.3876284, 1.215368},        {6, 0.7445711, 0.4345888, 1.283697},
      {7, 0.7673691, 0.4729274, 1.33496},         {8, 0.7849824, 0.5048277, 1.374432},
      {9, 0.7990555, 0.5318206, 1.405465},        {10, 0.810609, 0.5549956, 1.430286}};
  Model model = beam(200);
  std::vector controls{hold(model, 0, true), load(model, 200, {})};
  Case run(model);
  for (const auto& [force, drop, shortening, angle] : rows) {
    SCOPED_TRACE(force);
    controls[1].force = {0, 0, -force};
    run.settle(controls);
    EXPECT_NEAR(-run.tip().z, drop, 3e-5);
    EXPECT_NEAR(1 - run.tip().x, shortening, 3e-5);
    EXPECT_NEAR(tip_angle(run), angle, 3e-5);
  }
}

using Tips = std::array<Vector, 3>;

/// Bathe's 45-degree bend, under 300, 450 and 600 across its plane.
void expect_bend(bool inextensible, double twist, const Tips& tips, double error = 1e-3) {
  const Section section{1e7, 1e7 / 12, 1e7 / 12, twist, 1, 1};
  const auto arc = [](double s) {
    return Vector{100 * std::sin(s * pi / 4), 100 * (1 - std::cos(s * pi / 4)), 0};
  };
  rod::RodShape shape = shape_along(arc, 200, 0.5, section);
  shape.rest = rod::bends_of(shape.points, shape.directors, false);
  Model model = model_of(shape, {}, inextensible);
  std::vector controls{hold(model, 0, true), load(model, 200, {})};
  Case run(model);
  for (int k = 0; k < 3; ++k) {
    controls[1].force = {0, 0, 300.0 + 150 * k};
    run.settle(controls);
    EXPECT_LT(norm(run.tip() - tips[k]), error) << controls[1].force.z;
  }
}

TEST(StaticReferences, InextensibleBend) {
  expect_bend(true, 833333.3,
              {{{58.77969, 22.24503, 40.18828},
                {52.2393, 18.50846, 48.49798},
                {47.15129, 15.68508, 53.4686}}});
}

TEST(StaticReferences, ExtensibleBend) {
  expect_bend(false, 833333.3,
              {{{58.78025, 22.24529, 40.18939},
                {52.24004, 18.50875, 48.50011},
                {47.15215, 15.68536, 53.47176}}});
}

TEST(StaticReferences, BendWithSaintVenantsTorsion) {
  expect_bend(false, 703000,
              {{{58.5373, 22.11326, 40.47748},
                {51.97146, 18.36999, 48.70178},
                {46.89388, 15.55847, 53.60415}}});
}

// Shear, which these rods lack, moves the reference's tip by up to 3.6e-3.
TEST(StaticReferences, ShearableBend) {
  expect_bend(false, 833333.3,
              {{{58.77912, 22.24478, 40.19189},
                {52.23856, 18.50818, 48.50293},
                {47.15044, 15.6848, 53.47486}}},
              4.6e-3);
}

TEST(StaticReferences, RollsUpUnderADeadTorque) {
  const std::vector<std::array<double, 3>> rows{
      {0.25, 0.6366198, 0.6366198}, {0.5, 0, 0.6366198}, {0.75, -0.2122066, 0.2122066}, {1, 0, 0}};
  // A plane in which no coordinate is zero, so that rounding can lead out of it.
  const Vector side{0, 0.6, 0.8};
  Model model = beam(200);
  std::vector controls{hold(model, 0, true), load(model, 200, {}, {1, 0, 0})};
  Case run(model);
  for (const auto& [turns, x, y] : rows) {
    controls[1].torque = 2 * pi * turns * cross({1, 0, 0}, side);
    run.settle(controls);
    EXPECT_LT(norm(run.tip() - (Vector{x, 0, 0} + y * side)), 5e-4) << turns;
  }
}

TEST(StaticReferences, ColumnLeavesTheUprightAtGreenhillsLoad) {
  const auto sway = [](double share) {
    Model model = beam(100, {-7.837347 * share, 0, 0});
    const Control root = hold(model, 0, true);
    Case run(model);
    run.settle({root});
    return std::hypot(run.tip().y, run.tip().z);
  };
  EXPECT_LT(sway(0.999), 1e-9);
  EXPECT_GT(sway(1.001), 0.03);
  EXPECT_GT(sway(3), 0.5);
}

TEST(StaticReferences, Catenary) {
  for (const bool inextensible : {false, true}) {
    Model model = model_of(straight({}, {1, 0, 0}, 50, 0.005, {.stretch = 1e4, .mass = 0.1}),
                           {0, 0, -9.81}, inextensible);
    std::vector controls{hold(model, 0), hold(model, 50)};
    controls[1].position.x = 0.8;
    Case run(model);
    run.settle(controls);
    const rod::Measures measures = rod::measure(model.rods, run.state.rods, model.gravity);
    EXPECT_NEAR(-run.at(25).z / 0.265438, 1, 2e-3);
    EXPECT_NEAR(measures.forces[0].x / 0.331776, 1, 2e-3);
  }
}

TEST(StaticReferences, HelicalBuckling) {
  const auto error = [](int edges) {
    const Section section{1e5, 1.345, 1.345, 0.789, 1, 1};
    Model model = model_of(straight({}, {9.29, 0, 0}, edges, 0.01, section), {}, false);
    std::vector controls{hold(model, 0, true), hold(model, edges, true)};
    Case run(model);
    // Tension keeps it straight while it is twisted.
    controls[1].position.x = 9.30;
    run.settle(controls);
    controls[1].spin = {27 * 2 * pi, 0, 0};
    run.settle(controls);
    controls[1].spin = {};
    for (int k = 1; k <= 10; ++k) {
      controls[1].position.x = 9.29 - 0.03 * k;
      run.settle(controls);
    }
    double peak = 0;
    for (const rod::EdgeState& edge : run.state.rods.edges) {
      peak = std::max(peak, std::acos(edge.tangent.x));
    }
    return std::abs(peak / 0.91855 - 1);
  };
  const double coarse = error(200);
  EXPECT_LT(coarse, 0.06);
  EXPECT_LT(error(300), coarse);
}

}  // namespace
}  // namespace lissom::coupled::test
