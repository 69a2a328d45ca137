#include "geometry/camera.hpp"

#include <cmath>

namespace lissom::geometry {
namespace {

using Vector = Vec3<double>;

/// [m]
constexpr double least_depth = 1e-9;
/// The sine of the angle between the line of sight and `up`.
constexpr double least_sine = 1e-6;

}  // namespace

Camera Camera::with_field_of_view(int width, int height, double angle) {
  Camera camera;
  camera.width = width;
  camera.height = height;
  camera.fx = camera.fy = 0.5 * height / std::tan(angle / 2);
  camera.cx = 0.5 * (width - 1);
  camera.cy = 0.5 * (height - 1);
  return camera;
}

bool Camera::look_at(const Vector& eye, const Vector& target, const Vector& up) {
  const Vector sight = target - eye;
  const Vector side = cross(sight, up);
  if (!(norm(side) > least_sine * norm(sight) * norm(up))) return false;
  const Vector ahead = sight / norm(sight);
  const Vector right = side / norm(side);
  const Vector down = cross(ahead, right);
  rotation = {{right.x, down.x, ahead.x}, {right.y, down.y, ahead.y}, {right.z, down.z, ahead.z}};
  translation = -1.0 * rotation.apply(eye);
  return true;
}

std::optional<ImagePoint> Camera::project(const Vector& point) const {
  const Vector local = rotation.apply(point) + translation;
  if (!(local.z > least_depth)) return std::nullopt;
  const auto [k1, k2, p1, p2, k3] = distortion;
  const double x = local.x / local.z;
  const double y = local.y / local.z;
  const double r2 = x * x + y * y;
  const double scale = 1 + r2 * (k1 + r2 * (k2 + r2 * k3));
  const double scale_by_r2 = k1 + r2 * (2 * k2 + 3 * r2 * k3);
  if (!(scale > 0 && scale + 2 * r2 * scale_by_r2 > 0)) return std::nullopt;

  // The Jacobian of the distortion, which is symmetric.
  const double xx = scale + 2 * x * x * scale_by_r2 + 2 * p1 * y + 6 * p2 * x;
  const double xy = 2 * (x * y * scale_by_r2 + p1 * x + p2 * y);
  const double yy = scale + 2 * y * y * scale_by_r2 + 6 * p1 * y + 2 * p2 * x;
  const Vector x_by_point = rotation.undo({1, 0, -x}) / local.z;
  const Vector y_by_point = rotation.undo({0, 1, -y}) / local.z;
  return ImagePoint{.u = cx + fx * (x * scale + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)),
                    .v = cy + fy * (y * scale + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)),
                    .depth = local.z,
                    .u_by_point = fx * (xx * x_by_point + xy * y_by_point),
                    .v_by_point = fy * (xy * x_by_point + yy * y_by_point)};
}

}  // namespace lissom::geometry
