#include "geometry/camera.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace lissom::geometry {
namespace {

using Vector = Vec3<double>;

ImagePoint seen(const Camera& camera, const Vector& point) {
  return camera.project(point).value_or(ImagePoint{});
}

TEST(Camera, LooksAtItsTargetWithUpAtTheTop) {
  Camera camera = Camera::with_field_of_view(640, 480, std::numbers::pi / 2);
  ASSERT_TRUE(camera.look_at({1, -2, 3}, {1, 0, 3}, {0, 0, 1}));
  EXPECT_LT(norm(camera.position() - Vector{1, -2, 3}), 1e-14);
  // At a right angle, the picture's height spans twice the distance.
  const ImagePoint point = seen(camera, {2, 0, 5});
  EXPECT_NEAR(point.u, 319.5 + 120, 1e-10);
  EXPECT_NEAR(point.v, -0.5, 1e-10);
  EXPECT_NEAR(point.depth, 2, 1e-14);
  EXPECT_TRUE(camera.shows(seen(camera, {2, 0, 4.99})));
  EXPECT_FALSE(camera.shows(seen(camera, {2, 0, 5.01})));
  EXPECT_FALSE(camera.project({1, -3, 3}));
  EXPECT_FALSE(camera.look_at({0, 0, 1}, {0, 0, 0}, {0, 0, 1}));
  EXPECT_FALSE(camera.look_at({0, 0, 1}, {0, 0, 1}, {0, 1, 0}));
}

TEST(Camera, DistortsByTheModelOfBrownAndConrady) {
  Camera camera = Camera::with_field_of_view(1, 1, 1);
  camera.fx = 1000;
  camera.fy = 2000;
  camera.distortion = {-0.2, 0.08, 0.01, 0.02, -0.064};
  // With x = 0.3, y = 0.4 the radial factor is 1 - 0.05 + 0.005 - 0.001.
  const ImagePoint point = seen(camera, {0.6, 0.8, 2});
  EXPECT_NEAR(point.u, 1000 * (0.3 * 0.954 + 0.01 * 0.24 + 0.02 * 0.43), 1e-10);
  EXPECT_NEAR(point.v, 2000 * (0.4 * 0.954 + 0.02 * 0.24 + 0.01 * 0.57), 1e-10);
  EXPECT_FALSE(camera.project({3, 0, 2}));

  camera.rotation = rotation_by({0.2, -0.1, 0.4});
  camera.translation = {0.1, 0.2, 0.3};
  const Vector at{0.5, -0.4, 1.5};
  const ImagePoint middle = seen(camera, at);
  for (const Vector& step : {Vector{1e-6, 0, 0}, Vector{0, 1e-6, 0}, Vector{0, 0, 1e-6}}) {
    const ImagePoint after = seen(camera, at + step);
    const ImagePoint before = seen(camera, at - step);
    EXPECT_NEAR(after.u - before.u, 2 * dot(middle.u_by_point, step), 1e-11);
    EXPECT_NEAR(after.v - before.v, 2 * dot(middle.v_by_point, step), 1e-11);
  }
}

}  // namespace
}  // namespace lissom::geometry
