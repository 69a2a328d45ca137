#include "solvers/vortex/bodies/boundaries.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "cuda_emulation/emulation.hpp"
#include "exec/buffer.hpp"
#include "geometry/shape.hpp"
#include "support/thread_ranks.hpp"

namespace lissom::vortex {
namespace {

using Vec = Vec3<double>;
using std::numbers::pi;

Body body_of(const geometry::Shape& shape, Index faces,
             WallCondition condition = WallCondition::slip) {
  auto [surface, samples, normals, smooth] = tessellate(shape, faces);
  return {surface,   samples, normals, {.pivot = measure(shape).center, .velocity = {}},
          condition, smooth};
}

/// Bodies in a uniform stream.
template <class Real = double, class Space = Host>
struct Tunnel {
  using Points = Buffer<Vec3<Real>, Space>;

  Tunnel(const std::vector<Body>& bodies, const Vec& velocity, Communicator* ranks = nullptr,
         Space space = {})
      : stream(Points::uploaded(std::vector(2000, vec_cast<Real>(velocity)))),
        boundaries(space, bodies, ranks != nullptr ? *ranks : *alone, counters) {}

  std::vector<Vec3<Real>> velocities(const std::vector<Vec3<Real>>& points, double time = 0) {
    const Points targets = Points::uploaded(points);
    Points result(targets.size());
    boundaries.solve(time, flow);
    flow(targets.span(), result.span());
    boundaries.add_velocity(targets.span(), result.span());
    return result.download();
  }

  std::vector<Vec3<Real>> pushed(const std::vector<Vec3<Real>>& points, double time = 0) {
    Points moved = Points::uploaded(points);
    boundaries.push_out(time, moved.span(), vertex_clearance);
    return moved.download();
  }

  std::unique_ptr<Communicator> alone = lone_rank();
  Counters counters;
  Points stream;
  typename Boundaries<Real, Space>::Flow flow = [this](auto targets, auto result) {
    copy_items(stream.span().subspan(0, targets.size()), result);
  };
  Boundaries<Real, Space> boundaries;
};

/// Of a unit sphere that moves through still fluid.
Vec dipole(const Vec& offset, const Vec& velocity) {
  const double r = norm(offset);
  return (3 * dot(velocity, offset) / (r * r) * offset - velocity) / (2 * r * r * r);
}

TEST(Slip, ASphereGivesPotentialFlowAndItsImpulse) {
  const Body sphere = body_of(geometry::Sphere{}, 320);
  EXPECT_NEAR(sphere.spacing(), 0.299, 5e-4);
  Tunnel<> tunnel({sphere}, {0, 0, 1});
  const std::vector<Vec> u = tunnel.velocities({{1, 0, 0}, {1.5, 0, 0}, {0, 0, -2}});
  EXPECT_NEAR(u[0].z, 1.5, 1e-2);
  EXPECT_NEAR(u[1].z, 1.148148, 1e-3);
  EXPECT_NEAR(u[2].z, 0.875, 1e-3);
  const Vec impulse = tunnel.boundaries.bound_impulse();
  EXPECT_LT(norm(impulse - Vec{0, 0, -2 * pi}), 0.005 * 2 * pi);
  // The same discrete problem, solved by another program.
  EXPECT_NEAR(u[0].z, 1.4953, 1e-4);
  EXPECT_NEAR(u[1].z, 1.14811, 1e-5);
  EXPECT_NEAR(u[2].z, 0.87474, 1e-5);
  EXPECT_NEAR(impulse.z, -6.2985, 1e-4);
}

TEST(Slip, AMovingSphereIsADipoleHoweverItTurns) {
  Body sphere = body_of(geometry::Sphere{{1, 2, 3}}, 320);
  sphere.motion.velocity = {0.6, 0, -0.8};
  sphere.motion.axis = {0, 0.6, 0.8};
  sphere.motion.rate = 0.7;
  Tunnel<> tunnel({sphere}, {});
  const Vec center = Vec{1, 2, 3} + 2.5 * sphere.motion.velocity;
  for (const Vec& offset : {Vec{1.5, 0, 0}, Vec{0, -2, 0}, Vec{1, 1, -1}}) {
    const Vec u = tunnel.velocities({center + offset}, 2.5)[0];
    EXPECT_LT(norm(u - dipole(offset, sphere.motion.velocity)), 1e-3);
  }
  EXPECT_LT(norm(tunnel.boundaries.bound_impulse() - 2 * pi * sphere.motion.velocity), 0.01 * pi);
}

TEST(Slip, ASphereSwungOnAnArmIsADipole) {
  Body sphere = body_of(geometry::Sphere{{3, 0, 0}}, 320);
  sphere.motion = {.pivot = {}, .velocity = {}, .amplitude = 0.5, .period = 8};
  const double angle = 0.5 * std::sin(pi / 4);
  const Vec outwards{std::cos(angle), std::sin(angle), 0};
  const Vec velocity = 3 * 0.5 * pi / 4 * std::cos(pi / 4) * cross(Vec{0, 0, 1}, outwards);
  const Vec offset{0.5, 1.5, 0.3};
  const Vec u = Tunnel<>({sphere}, {}).velocities({3 * outwards + offset}, 1)[0];
  EXPECT_LT(norm(u - dipole(offset, velocity)), 1e-3);
}

TEST(Slip, TwoSpheresInLineMatchTheirSeriesOfImages) {
  // The image of an axial dipole at the distance f from a unit sphere lies at 1 / f, with the
  // strength -1 / f^3.
  constexpr double spacing = 2.5;
  double strength = 1;
  double sum = 0;
  double offset = 0;
  for (int image = 0; image < 50; ++image) {
    sum += strength;
    offset = 1 / (spacing - offset);
    strength *= -offset * offset * offset;
  }
  Tunnel<> tunnel(
      {body_of(geometry::Sphere{}, 320), body_of(geometry::Sphere{{0, 0, spacing}}, 320)},
      {0, 0, 1});
  tunnel.boundaries.solve(0, tunnel.flow);
  // Ignoring each other, they would be 6% off, and with one reflection 0.7%.
  EXPECT_NEAR(tunnel.boundaries.bound_impulse().z / (-4 * pi * sum), 1, 0.004);
  EXPECT_THAT(tunnel.boundaries.wall_residuals(0, tunnel.flow), testing::Each(testing::Lt(1e-3)));
  EXPECT_EQ(tunnel.boundaries.failure(), std::nullopt);
}

Body remeshed_spheroid(double aspect) {
  geometry::TriangleMesh mesh = tessellate(geometry::Sphere{}, 5120).mesh;
  for (Vec& vertex : mesh.vertices) vertex.z *= aspect;
  return body_of(mesh, 800);
}

double impulse_in_unit_stream(const Body& body) {
  Tunnel<> tunnel({body}, {0, 0, 1});
  tunnel.boundaries.solve(0, tunnel.flow);
  return tunnel.boundaries.bound_impulse().z;
}

// The exact value is -volume / (1 - N), with N the depolarisation factor along the axis.
TEST(Slip, LongAndFlatSpheroidsHaveTheirExactImpulse) {
  double e = std::sqrt(1 - 0.5 * 0.5);
  double n = (1 - e * e) / (e * e * e) * (std::atanh(e) - e);
  EXPECT_NEAR(impulse_in_unit_stream(remeshed_spheroid(2)) * (1 - n) / (8 * pi / 3), -1, 0.01);
  e = std::sqrt(1 - 0.1 * 0.1);
  n = (1 - 0.1 * std::asin(e) / e) / (e * e);
  EXPECT_NEAR(impulse_in_unit_stream(remeshed_spheroid(0.1)) * (1 - n) / (0.4 * pi / 3), -1, 0.01);
}

TEST(Slip, NoFlowLeaksThroughTheEdgesOfACube) {
  Tunnel<> tunnel({body_of(geometry::Box{}, 800)}, {0, 0, 1});
  EXPECT_LT(norm(tunnel.velocities({{0, 0, 0}})[0]), 0.02);
  // A cube's added mass is 0.64 times that of the fluid it displaces.
  EXPECT_NEAR(tunnel.boundaries.bound_impulse().z, -1.64, 0.02);
}

TEST(Bodies, ACollisionIsAFailure) {
  Body moving = body_of(geometry::Sphere{{4, 0, 0}}, 80);
  moving.motion.velocity = {-1, 0, 0};
  Tunnel<> tunnel({body_of(geometry::Sphere{}, 80), moving}, {});
  tunnel.boundaries.solve(1, tunnel.flow);
  EXPECT_EQ(tunnel.boundaries.failure(), std::nullopt);
  tunnel.boundaries.solve(2.5, tunnel.flow);
  EXPECT_EQ(tunnel.boundaries.failure(), "bodies 0 and 1 overlap at 2.5 s");
}

TEST(Bodies, PointsArePushedOutOfATurnedBox) {
  Body box = body_of(geometry::Box{{}, {4, 2, 2}}, 200);
  box.motion.rate = pi / 2;
  const double gap = 0.25 * box.spacing();
  const std::vector<Vec> points{
      {0.9, 0.3, 0.1}, {0.1, -1.7, 0.2}, {0, 0, 1}, {1.01, 2.01, 1.01}, {1.9, 0, 0}};
  const double diagonal = gap / std::numbers::sqrt3;
  const std::vector<Vec> expected{{1 + gap, 0.3, 0.1},
                                  {0.1, -2 - gap, 0.2},
                                  {0, 0, 1 + gap},
                                  {1 + diagonal, 2 + diagonal, 1 + diagonal},
                                  {1.9, 0, 0}};
  const std::vector<Vec> pushed = Tunnel<>({box}, {}).pushed(points, 1);
  for (std::size_t i = 0; i < points.size(); ++i)
    EXPECT_LT(norm(pushed[i] - expected[i]), 1e-12) << i;
}

TEST(Shedding, ReleasesClosedLoopsThatStopTheFlowWithinThem) {
  const Body sphere = body_of(geometry::Sphere{}, 320, WallCondition::shedding);
  Tunnel<> tunnel({sphere}, {0, 0, 1});
  const auto [vertices, edges, circulations] = tunnel.boundaries.shed(0, tunnel.flow);
  ASSERT_EQ(edges.size(), 480);
  std::vector<double> outflow(vertices.size());
  for (Index j = 0; j < edges.size(); ++j) {
    outflow[edges[j].start] += circulations[j];
    outflow[edges[j].end] -= circulations[j];
  }
  EXPECT_THAT(outflow, testing::Each(testing::DoubleNear(0, 1e-12)));

  // The Biot-Savart law by the midpoint rule, in 40 pieces an edge.
  const double core = 0.5 * sphere.spacing();
  double squares = 0;
  for (const Vec& sample : sphere.samples) {
    Vec u{0, 0, 1};
    for (Index j = 0; j < edges.size(); ++j) {
      const Vec piece = (vertices[edges[j].end] - vertices[edges[j].start]) / 40;
      for (int k = 0; k < 40; ++k) {
        const Vec r = sample - vertices[edges[j].start] - (k + 0.5) * piece;
        const double d2 = dot(r, r) + core * core;
        u += circulations[j] / (4 * pi * d2 * std::sqrt(d2)) * cross(piece, r);
      }
    }
    squares += dot(u, u);
  }
  const double residual = std::sqrt(squares / 320);
  EXPECT_LT(residual, 0.05);
  EXPECT_NEAR(tunnel.boundaries.wall_residuals(0, tunnel.flow)[0], residual, 1e-4);
}

/// Of the smooth sheet, of strength z x normal on a sphere, that best stops a unit stream along z
/// at the samples. Without a core it would be -2 pi radius^3.
double impulse_of_smooth_sheet(double radius, double core, const std::vector<Vec>& samples) {
  const geometry::TriangleMesh sheet = tessellate(geometry::Sphere{{}, radius}, 5120).mesh;
  std::vector<Vec> flow(samples.size());
  for (Index f = 0; f < std::ssize(sheet.faces); ++f) {
    const Vec place = face_center(sheet, f);
    const Vec strength = cross(Vec{0, 0, 1}, area_vector(sheet, f));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const Vec r = samples[i] - place;
      const double d2 = dot(r, r) + core * core;
      flow[i] += cross(strength, r) / (4 * pi * d2 * std::sqrt(d2));
    }
  }
  double along = 0;
  double squares = 0;
  for (const Vec& u : flow) {
    along += u.z;
    squares += dot(u, u);
  }
  return -along / squares * volume(sheet);
}

// The sheet lies h outside the wall, so its impulse is the body's own only as h tends to zero.
TEST(Shedding, TheFirstSheetHasTheImpulseOfASphereOneEdgeLarger) {
  for (const Index faces : {320, 1280}) {
    const Body sphere = body_of(geometry::Sphere{}, faces, WallCondition::shedding);
    Tunnel<> tunnel({sphere}, {0, 0, 1});
    const auto [vertices, edges, circulations] = tunnel.boundaries.shed(0, tunnel.flow);
    Vec impulse;
    for (Index j = 0; j < edges.size(); ++j) {
      impulse += circulations[j] / 2 * cross(vertices[edges[j].start], vertices[edges[j].end]);
    }
    // Of the sphere that encloses as much as the loops do.
    const double radius = (1 + sphere.spacing()) * std::cbrt(volume(sphere.surface) * 3 / (4 * pi));
    EXPECT_NEAR(impulse.z / impulse_of_smooth_sheet(radius, sphere.core_radius(), sphere.samples),
                1, 0.02)
        << faces;
  }
}

TEST(Shedding, BodiesCloserThanTheirLoopsReachSettle) {
  const Body first = body_of(geometry::Sphere{}, 320, WallCondition::shedding);
  for (const double gap : {0.3, 0.1}) {
    Body second = body_of(geometry::Sphere{{2 + gap, 0, 0}}, 320, WallCondition::shedding);
    second.motion.rate = 1;
    Tunnel<> tunnel({first, second}, {0, 0, 1});
    // After a while the second shows the first another side.
    for (const double time : {0.0, 2.0}) {
      tunnel.boundaries.shed(time, tunnel.flow);
      EXPECT_EQ(tunnel.boundaries.failure(), std::nullopt) << gap << " m at " << time << " s";
    }
  }
}

TEST(Shedding, ASphereOnAnArmShedsAsOneThatTranslates) {
  Body straight = body_of(geometry::Sphere{{3, 0, 0}}, 320, WallCondition::shedding);
  Body swung = straight;
  straight.motion.velocity = {0, 1.5, 0};
  swung.motion = {.pivot = {}, .velocity = {}, .rate = 0.5};
  Tunnel<> first({straight}, {});
  Tunnel<> second({swung}, {});
  const auto expected = first.boundaries.shed(0, first.flow).circulations;
  const auto found = second.boundaries.shed(0, second.flow).circulations;
  // The strongest edges carry 0.6.
  for (Index j = 0; j < expected.size(); ++j) EXPECT_NEAR(found[j], expected[j], 0.006);
}

std::vector<Body> mixed_bodies() {
  std::vector<Body> bodies{body_of(geometry::Sphere{}, 80, WallCondition::shedding),
                           body_of(geometry::Box{{3, 0, 0}, {2, 2, 2}}, 100)};
  bodies[1].motion.rate = 0.3;
  return bodies;
}

template <class Real, class Space>
std::vector<Vec3<Real>> all_results(Space space, Communicator* ranks = nullptr) {
  Tunnel<Real, Space> tunnel(mixed_bodies(), {0, 0, 1}, ranks, space);
  const std::vector<Vec3<Real>> points{{0.5, 0.5, 0.5}, {3, 0.2, 0.9}, {2, 2, 2}};
  std::vector<Vec3<Real>> results = tunnel.pushed(points, 1);
  for (const Vec3<Real>& u : tunnel.velocities(points, 1)) results.push_back(u);
  const auto shed = tunnel.boundaries.shed(1, tunnel.flow);
  for (Index j = 0; j < shed.edges.size(); ++j) {
    results.push_back(download_item(shed.circulations, j) *
                      download_item(shed.vertices, download_item(shed.edges, j).end));
  }
  EXPECT_EQ(tunnel.boundaries.failure(), std::nullopt);
  return results;
}

template <class Real>
void expect_same_bits() {
  const std::vector<Vec3<Real>> expected = all_results<Real>(Host{});
  EXPECT_TRUE(all_results<Real>(Host{.threads = 3}) == expected);
  EXPECT_TRUE(all_results<Real>(Device{}) == expected);
  run_on_thread_ranks(
      3, [&](Communicator& ranks) { EXPECT_TRUE(all_results<Real>(Host{}, &ranks) == expected); });
}

TEST(Bodies, BitsDoNotDependOnThreadsRanksOrDevice) {
  expect_same_bits<float>();
  expect_same_bits<double>();
}

TEST(Bodies, ASolveOnTheDeviceCopiesOnlyScalars) {
  Tunnel<double, Device> lone({mixed_bodies()[0]}, {0, 0, 1});
  Tunnel<double, Device> pair(mixed_bodies(), {0, 0, 1});
  emulation::take_activity();
  lone.boundaries.shed(0, lone.flow);
  EXPECT_EQ(emulation::take_activity().downloaded_bytes, 0);
  pair.boundaries.shed(0, pair.flow);
  const emulation::Activity activity = emulation::take_activity();
  EXPECT_EQ(activity.uploaded_bytes, 0);
  // Two numbers for each body and sweep: less than a single array of samples.
  EXPECT_LT(activity.downloaded_bytes, 80 * sizeof(Vec));
}

}  // namespace
}  // namespace lissom::vortex
