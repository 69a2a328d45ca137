#include "scene/camera_pose.hpp"

#include <fmt/core.h>

#include "scene/vectors.hpp"

namespace lissom::scene {

config::Keys camera_pose_keys() {
  using config::vector3;
  return {vector3("rvec", "rad", "The rotation from the scene to the camera, as solvePnP gives it.")
              .optional(),
          vector3("tvec", "m", "The shift that follows it.").optional(),
          vector3("position", "m", "In place of those two: where it is.").optional(),
          vector3("look_at", "m", "A point on its axis.").optional(),
          vector3("up", "1", "What points up in the picture. Otherwise z.").optional()};
}

void read_camera_pose(const config::Value& key, geometry::Camera& camera) {
  const bool is_placed = key.has("position") || key.has("look_at") || key.has("up");
  if (key.has("rvec") && key.has("tvec") && !is_placed) {
    camera.rotation = geometry::rotation_by(read_vector(key["rvec"]));
    camera.translation = read_vector(key["tvec"]);
    return;
  }
  if (!key.has("position") || !key.has("look_at") || key.has("rvec") || key.has("tvec")) {
    key.fail(key.path() + " needs either rvec and tvec, or position and look_at");
  }
  const Vec3<double> up = key.has("up") ? read_direction(key["up"]) : Vec3<double>{0, 0, 1};
  if (!camera.look_at(read_vector(key["position"]), read_vector(key["look_at"]), up)) {
    key.fail(fmt::format(
        "{0} looks along its up, or at its own position; expected {0}.up across the line of sight",
        key.path()));
  }
}

}  // namespace lissom::scene
