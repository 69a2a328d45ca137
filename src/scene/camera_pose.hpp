#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/camera.hpp"

namespace lissom::scene {

/// The members of a camera's map that say where it is.
config::Keys camera_pose_keys();

/// Sets the camera's rotation and translation.
void read_camera_pose(const config::Value& key, geometry::Camera& camera);

}  // namespace lissom::scene
