#include "geometry/distance.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <type_traits>

#include "geometry/face_tree.hpp"
#include "geometry/primitives.hpp"
#include "support/scratch.hpp"

namespace lissom::geometry {
namespace {

using Vec = Vec3<double>;

static_assert(std::is_trivially_copyable_v<DistanceField<float>>);

constexpr Vec center{0.3, -0.2, 0.1};
constexpr Vec axis{0.36, 0.48, 0.8};
constexpr Sphere sphere{center, 0.8};
constexpr Box box{center, {1.6, 1, 0.6}};
constexpr Cylinder cylinder{center, axis, 0.5, 1.2};
constexpr Cone cone{center, axis, 0.9, 1.2};
constexpr Torus torus{center, axis, 0.7, 0.3};

std::vector<Vec> points_near_center(int dimensions) {
  std::mt19937_64 random(dimensions);
  std::uniform_real_distribution<double> draw(-1.3, 1.3);
  std::vector<Vec> points(4000);
  for (Vec& point : points) {
    point = center + Vec{draw(random), draw(random), draw(random)};
    if (dimensions == 2) point.z = 0;
  }
  return points;
}

void expect_distance(const Distance<double>& found, double value, const Vec& normal) {
  EXPECT_NEAR(found.value, value, 1e-14);
  EXPECT_LT(norm(found.normal - normal), 1e-14);
}

TriangleMesh joined(TriangleMesh mesh, const TriangleMesh& other, bool hollow) {
  const Index shift = std::ssize(mesh.vertices);
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.faces) {
    mesh.faces.push_back({a + shift, (hollow ? c : b) + shift, (hollow ? b : c) + shift});
  }
  return mesh;
}

void for_each_sample(const SolidField& solid, const auto& visit) {
  const Vec3<Index> counts = solid.field.counts;
  for (Index i = 0; i < std::ssize(solid.samples); ++i) {
    const Vec3<Index> node{i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y};
    visit(solid.field.origin + solid.field.spacing * vec_cast<double>(node),
          static_cast<double>(solid.samples[i]));
  }
}

TEST(Distance, PrimitivesHaveTheirKnownValues) {
  const auto at = [](const Shape& shape, const Vec& offset) {
    return distance_field(shape, 3, 1, 0).at(center + offset);
  };
  const Vec out{0.8, -0.6, 0};
  expect_distance(at(sphere, 2 * axis), 1.2, axis);
  expect_distance(at(box, {1.1, -0.9, 0}), 0.5, {0.6, -0.8, 0});
  expect_distance(at(box, {0.1, 0.1, -0.2}), -0.1, {0, 0, -1});
  expect_distance(at(cylinder, 0.4 * out + 0.1 * axis), -0.1, out);
  expect_distance(at(cylinder, 0.8 * out - axis), 0.5, 0.6 * out - 0.8 * axis);
  expect_distance(at(cone, 0.53 * out + 0.06 * axis), 0.1, 0.8 * out + 0.6 * axis);
  expect_distance(at(cone, 0.2 * out - 0.5 * axis), -0.1, -1.0 * axis);
  expect_distance(at(cone, 0.3 * out + axis), 0.5, 0.6 * out + 0.8 * axis);
  expect_distance(at(cone, 1.3 * out - 0.6 * axis), 0.4, out);
  expect_distance(at(torus, 0.4 * out + 0.4 * axis), 0.2, 0.8 * axis - 0.6 * out);
  expect_distance(distance_field(sphere, 2, 1, 0).at({0.3, 0.3, 0}), -0.3, {0, 1, 0});
  expect_distance(distance_field(box, 2, 1, 0).at({0.3, -0.25, 0}), -0.45, {0, -1, 0});
}

TEST(Distance, NormalsAreGradientsAndLeadToTheSurface) {
  for (const Shape& shape :
       std::vector<Shape>{sphere, box, cylinder, cone, Cone{center, axis, 1, 0.4}, torus}) {
    const SolidField solid = distance_field(shape, 3, 1, 0);
    const DistanceField<float> single = field_cast<float>(solid.field);
    for (const Vec& point : points_near_center(3)) {
      const auto [value, normal] = solid.at(point);
      const auto slope = [&](const Vec& way) {
        return (solid.at(point + 1e-7 * way).value - solid.at(point - 1e-7 * way).value) / 2e-7;
      };
      ASSERT_LT(norm(Vec{slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})} - normal), 1e-6);
      ASSERT_NEAR(solid.at(point - value * normal).value, 0, 1e-14);
      ASSERT_NEAR(single.at(vec_cast<float>(point), nullptr).value, value, 1e-6);
    }
  }
}

TEST(Distance, NormalsAreUnitAtCentresAndOnAxes) {
  for (const Shape& shape : std::vector<Shape>{sphere, box, cylinder, torus, Sphere{}, Cylinder{},
                                               Cone{}, Torus{}, mesh_of(Box{}, 1)}) {
    const SolidField solid = distance_field(shape, 3, 0.25, 0.25);
    const DistanceField<float> single = field_cast<float>(solid.field);
    for (const Vec& point : {center, center + 0.01 * axis, Vec{}, Vec{0, 0, 0.01}, Vec{1, 0, 0},
                             Vec{1e-22, 0, 0}, Vec{0, 1e-161, 0}}) {
      EXPECT_NEAR(norm(solid.at(point).normal), 1, 1e-14);
      EXPECT_NEAR(norm(single.at(vec_cast<float>(point), solid.samples.data()).normal), 1, 1e-6);
    }
  }
}

TEST(Distance, BoundsTouchTheSolid) {
  for (const auto& [shape, mesh] :
       std::vector<std::pair<Shape, TriangleMesh>>{{sphere, icosphere(sphere, 4)},
                                                   {cone, mesh_of(cone, 0.05)},
                                                   {box, mesh_of(box, 1)},
                                                   {cylinder, mesh_of(cylinder, 0.03)},
                                                   {torus, mesh_of(torus, 0.03)}}) {
    EXPECT_LT(norm(bounds_of(shape).low - bounds_of(mesh.vertices).low), 2e-3);
    EXPECT_LT(norm(bounds_of(shape).high - bounds_of(mesh.vertices).high), 2e-3);
  }
}

TEST(Distance, MeshesAgreeWithTheirPrimitives) {
  constexpr double cell = 0.04;
  constexpr double band = 0.15;
  // Interpolation errs by cell^2 / 8 times the curvatures, and by up to cell / 2 at a crease.
  for (const auto& [shape, mesh, tolerance] :
       std::vector<std::tuple<Shape, TriangleMesh, double>>{{sphere, icosphere(sphere, 4), 2e-3},
                                                            {box, mesh_of(box, 0.5), cell / 2},
                                                            {torus, mesh_of(torus, 0.04), 3e-3}}) {
    const SolidField exact = distance_field(shape, 3, cell, band);
    const SolidField sampled = distance_field(mesh, 3, cell, band);
    EXPECT_EQ(field_samples(shape, 3, cell, band), 0);
    EXPECT_EQ(field_samples(mesh, 3, cell, band), static_cast<double>(sampled.samples.size()));
    for (const Vec& point : points_near_center(3)) {
      const auto [value, normal] = exact.at(point);
      const Distance<double> found = sampled.at(point);
      const bool near = std::abs(value) < band;
      if (near) {
        ASSERT_NEAR(found.value, value, tolerance);
      } else {
        ASSERT_GT(value > 0 ? found.value : -found.value, band - tolerance);
      }
      // The sphere's normals are unique, but for its centre.
      if (std::holds_alternative<Sphere>(shape) && value < band && value > -0.6) {
        ASSERT_GT(dot(found.normal, normal), near ? 0.995 : 0.85);
      }
    }
  }
}

TEST(Distance, SamplesInTheBandAreExact) {
  const TriangleMesh mesh = mesh_of(torus, 0.2);
  const FaceTree tree(mesh);
  for_each_sample(distance_field(mesh, 3, 0.11, 0.2), [&](const Vec& node, double sample) {
    const double distance = norm(tree.nearest_point(node) - node);
    ASSERT_GT(std::abs(sample), distance - 1e-6);
    ASSERT_LT(std::abs(sample), distance < 0.39 ? distance + 1e-6 : 1.13 * distance);
    ASSERT_EQ(sample < 0, winding_number(mesh, node) > 0.5);
  });
}

TEST(Distance, RowsThroughVerticesAndEdgesKeepTheSignOfAHollowSolid) {
  const Box outer{{}, {2, 2, 2}};
  const Box inner{{0.25, 0, 0}, {1, 1, 1}};
  const TriangleMesh mesh = joined(mesh_of(outer, 0.5), mesh_of(inner, 0.25), true);
  for (const int dimensions : {2, 3}) {
    const SolidField walls = distance_field(outer, dimensions, 1, 0);
    const SolidField hole = distance_field(inner, dimensions, 1, 0);
    for_each_sample(distance_field(mesh, dimensions, 0.125, 0.5),
                    [&](const Vec& node, double sample) {
                      const double value = std::max(walls.at(node).value, -hole.at(node).value);
                      ASSERT_NEAR(std::min(sample, 0.5), std::min(value, 0.5), 1e-6);
                    });
  }
}

TEST(Distance, ASectionHasItsDistancesInThePlane) {
  // The faces of an octahedron slope, so they are nearer in space than its outline is.
  const TriangleMesh octahedron{
      {{1, 0, 5}, {0, 1, 5}, {-1, 0, 5}, {0, -1, 5}, {0, 0, 5.5}, {0, 0, 4.5}},
      {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {1, 0, 5}, {2, 1, 5}, {3, 2, 5}, {0, 3, 5}}};
  const SolidField solid = distance_field(octahedron, 2, 0.01, 1);
  const SolidField square = distance_field(Box{{}, {std::sqrt(2), std::sqrt(2), 0}}, 2, 1, 0);
  for (const Vec& point : points_near_center(2)) {
    const double value =
        square.at(Vec{point.x + point.y, point.y - point.x, 0} / std::sqrt(2)).value;
    ASSERT_NEAR(std::min(solid.at(point).value, 1.0), std::min(value, 1.0), 0.005);
    ASSERT_EQ(solid.at(point).normal.z, 0);
  }
}

TEST(Distance, AnEmptySectionIsRefused) {
  const TriangleMesh pair = joined(mesh_of(Box{}, 1), mesh_of(Box{{0, 0, 3}, {1, 1, 1}}, 1), false);
  EXPECT_THAT(test::error_of([&] { distance_field(pair, 2, 0.1, 0.1); }),
              testing::HasSubstr("no section"));
}

TEST(Distance, FarFromTheGridIsOutside) {
  const SolidField solid = distance_field(mesh_of(Box{}, 1), 3, 0.1, 0);
  EXPECT_GT(solid.at({0, -1e30, 0}).value, 1e29);
  EXPECT_EQ(solid.at({0, -1e30, 0}).normal, (Vec{0, -1, 0}));
  EXPECT_GT(solid.at({std::numeric_limits<double>::quiet_NaN(), 0, 0}).value, 0);
}

}  // namespace
}  // namespace lissom::geometry
