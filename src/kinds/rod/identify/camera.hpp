#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/camera.hpp"

namespace lissom::kinds::rods {

config::Key camera_key();
geometry::Camera read_camera(const config::Value& key);

}  // namespace lissom::kinds::rods
