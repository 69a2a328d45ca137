// The forces against their energy, their derivatives, and rigid motion.

#include <gtest/gtest.h>

#include "solvers/fem/bodies.hpp"
#include "solvers/fem/body.hpp"

namespace lissom::fem {
namespace {

using Forces = std::vector<Vec3<double>>;

/// With a `direction`, the forces' derivative along it, of which the velocities get three times.
Forces forces_of(const Model& model, const BodyState& state, double lag = 0,
                 const Forces& direction = {}) {
  const Part part = part_of(model);
  const Topology<double, Host> topology(Host{}, model, part);
  Body<double, Host> body(Host{}, model, part, topology);
  body.set_state(state);
  std::vector<Quad<double>> quads;
  quads.reserve(direction.size());
  for (const Vec3<double>& p : direction) quads.push_back({p, 0});
  if (direction.empty()) {
    sum_forces(Host{}, body.link_forces(lag), body.forces.span());
  } else {
    sum_forces(Host{}, body.link_forces<true>(lag, {quads.data(), std::ssize(quads)}, {1, 3}),
               body.forces.span());
  }
  Forces forces;
  for (const Quad<double>& f : body.forces.download()) forces.push_back(f.v);
  return forces;
}

BodyState moved(BodyState state, double offset, double velocity, const Forces& direction) {
  for (std::size_t i = 0; i < direction.size(); ++i) {
    state.offsets[i] += offset * direction[i];
    state.velocities[i] += velocity * direction[i];
  }
  return state;
}

/// Each law in 2D and 3D, with moduli and forces of order one.
class ElementForces : public testing::TestWithParam<std::tuple<int, Law>> {
 public:
  ElementForces() {
    const Index last = std::ssize(model.mesh->nodes) - 1;
    model.springs = {{{0, last}, 0.7, 0.2, norm(model.mesh->nodes[last])}};
  }

  Forces noise(Index seed, double size) const {
    return state_of(model, [&](Index i, auto&) { return size * scatter(i + seed, d); }).offsets;
  }
  /// Stretched, sheared and crumpled.
  BodyState strained() const {
    const auto affine = [](Index, const Vec3<double>& p) {
      return Vec3<double>{0.6 * p.x + 0.3 * p.y, -0.25 * p.y, 0.2 * p.z};
    };
    return moved(state_of(model, affine), 1, 0, noise(100, 0.03));
  }

  int d = std::get<0>(GetParam());
  Model model = cube(d, {std::get<1>(GetParam()), 1, 0.3, 1, 0.1});
  geometry::Rotation<double> turn =
      geometry::rotation_by(d == 2 ? Vec3<double>{0, 0, 2.5} : Vec3<double>{1, -2, 1.5});
};

INSTANTIATE_TEST_SUITE_P(Laws, ElementForces,
                         testing::Combine(testing::Values(2, 3), testing::ValuesIn(laws)));

TEST_P(ElementForces, AreMinusTheGradientOfTheEnergy) {
  // Noise of 0.3 inverts elements, which only the logarithmic law cannot bear.
  const bool bears_inversion = model.materials[0].law != Law::logarithmic;
  const BodyState state = moved(strained(), bears_inversion ? 1 : 0, 0, noise(7, 0.3));
  EXPECT_EQ(totals(model, state).least_volume_ratio < 0, bears_inversion);
  const Forces forces = forces_of(model, state);
  for (Index seed = 0; seed < 3; ++seed) {
    const Forces p = noise(500 * seed, 1);
    double power = 0;
    for (std::size_t i = 0; i < p.size(); ++i) power += dot(forces[i], p[i]);
    constexpr double h = 1e-6;
    const double rise = totals(model, moved(state, h, 0, p)).elastic -
                        totals(model, moved(state, -h, 0, p)).elastic;
    EXPECT_NEAR(rise / (2 * h), -power, 1e-6);
  }
}

TEST_P(ElementForces, HaveTheTangentOfCentralDifferencesWhichIsSymmetric) {
  model.method = Method::backward;
  constexpr double lag = 1.0 / 6;  // Half the step in which velocities change 3 times as much.
  const BodyState state = moved(strained(), 0, 1, noise(9, 0.1));
  const Forces p = noise(300, 1);
  const Forces q = noise(700, 1);
  constexpr double h = 1e-6;
  const Forces after = forces_of(model, moved(state, h, 3 * h, p), lag);
  const Forces before = forces_of(model, moved(state, -h, -3 * h, p), lag);
  const Forces along_p = forces_of(model, state, lag, p);
  const Forces along_q = forces_of(model, state, lag, q);
  double asymmetry = 0;
  for (std::size_t i = 0; i < p.size(); ++i) {
    EXPECT_LT(norm((after[i] - before[i]) / (2 * h) - along_p[i]), 1e-6);
    asymmetry += dot(q[i], along_p[i]) - dot(p[i], along_q[i]);
  }
  EXPECT_NEAR(asymmetry, 0, 1e-10);
}

TEST_P(ElementForces, PassThePatchTest) {
  model.springs.clear();
  const BodyState state = moved(strained(), -1, 0, noise(100, 0.03));
  const Forces forces = forces_of(model, state);
  const auto inner = [](double x) { return x > 1e-9 && x < 1 - 1e-9; };
  int inner_nodes = 0;
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const Vec3<double> p = model.mesh->nodes[i];
    if (!inner(p.x) || !inner(p.y) || (d == 3 && !inner(p.z))) continue;
    ++inner_nodes;
    EXPECT_LT(norm(forces[i]), 1e-11 * norm(forces[0]));
  }
  EXPECT_EQ(inner_nodes, d == 2 ? 4 : 8);
  const std::vector<Stress> all = stresses(model, state);
  for (const Stress& stress : all) {
    for (int k = 0; k < 6; ++k) EXPECT_NEAR(stress[k], all[0][k], 1e-11);
  }
}

TEST_P(ElementForces, VanishInRigidMotion) {
  const Vec3<double> spin = d == 2 ? Vec3<double>{0, 0, 3} : Vec3<double>{2, 1, -3};
  const auto turned = [&](Index, const Vec3<double>& p) { return turn.apply(p) - p; };
  const auto spinning = [&](Index, const Vec3<double>& p) { return cross(spin, turn.apply(p)); };
  for (const auto& f : forces_of(model, state_of(model, turned, spinning)))
    EXPECT_LT(norm(f), 1e-11);

  // An implicit step of 1 s that makes the whole turn.
  model.method = Method::backward;
  for (const auto& f : forces_of(model, state_of(model, turned, turned), 0.5)) {
    EXPECT_LT(norm(f), 1e-11);
  }
}

TEST_P(ElementForces, TurnWithTheBody) {
  const BodyState state = moved(strained(), 0, 1, noise(9, 1));
  const BodyState turned = state_of(
      model, [&](Index i, const Vec3<double>& p) { return turn.apply(p + state.offsets[i]) - p; },
      [&](Index i, auto&) { return turn.apply(state.velocities[i]); });
  const Forces before = forces_of(model, state);
  const Forces after = forces_of(model, turned);
  for (std::size_t i = 0; i < before.size(); ++i) {
    EXPECT_LT(norm(after[i] - turn.apply(before[i])), 1e-11);
  }
}

TEST(Polar, FindsTheRotationOfExtremeStretches) {
  const auto as_matrix = [](const auto& r) { return Mat<double, 3>{r.x, r.y, r.z}; };
  const auto u = as_matrix(geometry::rotation_by({1, 2, -0.5}));
  const auto v = as_matrix(geometry::rotation_by({-2, 0.3, 1}));
  for (const Vec3<double> s : {Vec3<double>{1, 1, 1},
                               {10, 1, 1},
                               {5, 0.1, 0.1},
                               {1, 1, 0},
                               {2, 1, -0.5},
                               {0.1, 0.1, 0.1}}) {
    const Mat<double, 3> f = u * Mat<double, 3>{{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}} * v;
    const Polar<double, 3> parts = polar(f, cofactor(f), s.x * s.y * s.z);
    EXPECT_NEAR(parts.stretch_trace, s.x + s.y + s.z, 1e-12);
    EXPECT_LT(squared_norm(fma(-1.0, u * v, parts.rotation)), 1e-20);
  }
}

TEST(Stress, VonMisesOfTensionShearAndPressure) {
  EXPECT_DOUBLE_EQ(von_mises({0, 2, 0, 0, 0, 0}), 2);
  EXPECT_DOUBLE_EQ(von_mises({0, 0, 0, 0, 2, 0}), 2 * std::sqrt(3));
  EXPECT_EQ(von_mises({5, 5, 5, 0, 0, 0}), 0);
}

}  // namespace
}  // namespace lissom::fem
