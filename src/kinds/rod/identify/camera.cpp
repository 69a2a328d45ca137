#include "kinds/rod/identify/camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "scene/camera_pose.hpp"

namespace lissom::kinds::rods {
namespace {

using config::Value;
using geometry::Camera;
using Names = std::initializer_list<const char*>;

bool has_any(const Value& key, Names names) {
  return std::ranges::any_of(names, [&](const char* name) { return key.has(name); });
}

bool has_all(const Value& key, Names names) {
  return std::ranges::all_of(names, [&](const char* name) { return key.has(name); });
}

Camera read_lens(const Value& key) {
  const auto width = static_cast<int>(key["width"].integer());
  const auto height = static_cast<int>(key["height"].integer());
  if (key.has("field_of_view_deg") && !has_any(key, {"fx", "fy", "cx", "cy"})) {
    const double angle = key["field_of_view_deg"].real() * std::numbers::pi / 180;
    return Camera::with_field_of_view(width, height, angle);
  }
  if (key.has("field_of_view_deg") || !has_all(key, {"fx", "fy", "cx", "cy"})) {
    key.fail(key.path() + " needs either all of fx, fy, cx and cy, or field_of_view_deg");
  }
  Camera camera;
  camera.width = width;
  camera.height = height;
  camera.fx = key["fx"].real();
  camera.fy = key["fy"].real();
  camera.cx = key["cx"].real();
  camera.cy = key["cy"].real();
  return camera;
}

}  // namespace

config::Key camera_key() {
  using namespace config;
  const auto side = [](const char* name) {
    return integer(name, "In pixels.").at_least(1).at_most(1e5);
  };
  Key key = map(
      "camera",
      "A fixed camera, in OpenCV's conventions. With one, a table of tracks has the pixels u, v in "
      "place of x, y, z.",
      {side("width"), side("height"),
       real("fx", "pixels", "The focal length, to the right.").above(0).optional(),
       real("fy", "pixels", "Downwards.").above(0).optional(),
       real("cx", "pixels", "The principal point, from the centre of the top left pixel.")
           .optional(),
       real("cy", "pixels", "Downwards.").optional(),
       real("field_of_view_deg", "deg", "In place of those four: from top edge to bottom edge.")
           .above(0)
           .at_most(179)
           .optional(),
       list_of(real("distortion", "1", "k1, k2, p1, p2 and perhaps k3. Otherwise none."))
           .optional()});
  for (const Key& member : scene::camera_pose_keys()) key.children.push_back(member);
  return key;
}

Camera read_camera(const Value& key) {
  Camera camera = read_lens(key);
  scene::read_camera_pose(key, camera);
  if (!key.has("distortion")) return camera;
  const std::vector<Value> terms = key["distortion"].items();
  if (terms.size() != 4 && terms.size() != 5) {
    key["distortion"].refuse("k1, k2, p1, p2 and perhaps k3; undistort pictures of other lenses");
  }
  std::ranges::transform(terms, camera.distortion.begin(), &Value::real);
  return camera;
}

}  // namespace lissom::kinds::rods
