#pragma once

#include <array>
#include <optional>

#include "geometry/motion.hpp"

namespace lissom::geometry {

/// Where a point appears.
struct ImagePoint {
  /// To the right and downwards [pixels]. The centre of the top left pixel is (0, 0).
  double u = 0;
  double v = 0;
  /// Along the camera's axis [m]. A small length s across it there spans focal * s / depth pixels.
  double depth = 0;
  /// The derivatives of u and v by the point [pixels/m].
  Vec3<double> u_by_point;
  Vec3<double> v_by_point;
};

/// A pinhole camera in OpenCV's conventions: its x points right, its y down and its z ahead.
struct Camera {
  int width = 0;
  int height = 0;
  /// Focal lengths and the principal point [pixels].
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
  /// k1, k2, p1, p2, k3.
  std::array<double, 5> distortion{};
  /// A point p of the world is rotation.apply(p) + translation to the camera. OpenCV's `rvec` gives
  /// rotation_by(rvec), and its `tvec` the translation [m].
  Rotation<double> rotation;
  Vec3<double> translation;

  /// Square pixels and a central axis. The angle is from the top edge to the bottom one [rad].
  static Camera with_field_of_view(int width, int height, double angle);

  /// Puts it at `eye`, facing `target`, with `up` pointing up in the picture. False, with nothing
  /// changed, if the line of sight has no length or runs along `up`.
  bool look_at(const Vec3<double>& eye, const Vec3<double>& target, const Vec3<double>& up);

  Vec3<double> position() const { return -1.0 * rotation.undo(translation); }
  /// Nothing for a point that is not ahead, or so far aside that the distortion folds it back.
  std::optional<ImagePoint> project(const Vec3<double>& point) const;
  bool shows(const ImagePoint& point) const {
    return point.u >= -0.5 && point.u < width - 0.5 && point.v >= -0.5 && point.v < height - 0.5;
  }
};

}  // namespace lissom::geometry
