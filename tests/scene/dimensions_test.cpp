#include "scene/dimensions.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "config/emit.hpp"
#include "config/merge.hpp"
#include "config/parse.hpp"
#include "config/resolve.hpp"
#include "scene/motion.hpp"
#include "scene/prism.hpp"
#include "scene/shape.hpp"
#include "support/scratch.hpp"

namespace lissom::scene {
namespace {

using testing::HasSubstr;
using Vec = Vec3<double>;

config::Key root_key() {
  return config::map(
      "", "",
      {config::vector("gravity", "m/s^2", "").optional(), shape_key_2d3d().optional(),
       motion_key_2d3d(), config::flag("open", "").optional()});
}

config::Node resolved(const std::string& yaml) {
  return resolve(config::parse_document(yaml, {"a.yaml", {}}), root_key(), "",
                 config::Extent::whole);
}

struct Scene {
  Dimensions dimensions;
  geometry::Shape shape;
  geometry::Motion motion;
};

Scene read(const std::string& yaml) {
  const config::Node node = resolved(yaml);
  const config::Value root(node);
  Scene scene;
  std::vector<std::string> warnings;
  if (root.has("gravity")) scene.dimensions.read(root["gravity"]);
  if (root.has("shape")) scene.shape = read_shape(root["shape"], scene.dimensions, warnings);
  scene.motion = read_motion(root, {1, 2, 3}, scene.dimensions);
  return scene;
}

std::string refusal(const std::string& yaml) {
  return test::error_of([&] { read(yaml); });
}

TEST(Dimensions, FollowTheVectors) {
  const Scene flat = read("shape: {box: {center: [1, 2], size: [3, 4]}}");
  EXPECT_EQ(flat.dimensions.count(), 2);
  EXPECT_EQ(std::get<geometry::Box>(flat.shape).center, (Vec{1, 2, 0}));
  EXPECT_EQ(flat.motion.pivot, (Vec{1, 2, 0}));
  EXPECT_TRUE(flat.motion.is_still());
  EXPECT_EQ(read("gravity: [0, 0, -1]").dimensions.count(), 3);
  EXPECT_EQ(read("shape: {cylinder: {radius: 1, height: 1}}").dimensions.count(), 3);
}

TEST(Dimensions, WhatDisagreesIsRefusedWithBothPlaces) {
  const std::string flat = "gravity: [0, -1]\n";
  EXPECT_THAT(refusal(flat + "motion: {velocity: [1, 0, 0]}"),
              HasSubstr("a.yaml:2: motion.velocity has 3 numbers, but gravity (a.yaml:1) has 2"));
  EXPECT_THAT(refusal(flat + "shape: {torus: {radius: 2, tube_radius: 1}}"),
              HasSubstr("shape.torus is for 3D, but gravity (a.yaml:1) has 2 numbers"));
  EXPECT_THAT(refusal("shape: {cylinder: {radius: 1, height: 1}}\nmotion: {pivot: [0, 0]}"),
              HasSubstr("motion.pivot has 2 numbers, but shape.cylinder (a.yaml:1) is for 3D"));
  EXPECT_THAT(refusal(flat + "motion: {spin: [0, 0, 1]}"), HasSubstr("expected one number"));
  EXPECT_THAT(refusal(flat + "motion: {swing: {axis: [1, 0, 0], amplitude_deg: 1, period: 1}}"),
              HasSubstr("motion.swing.axis is for 3D"));
  EXPECT_THAT(refusal("shape: {box: {size: [1, 0]}}"), HasSubstr("two lengths > 0"));
  EXPECT_THAT(refusal("gravity: [1]"), HasSubstr("expected a list of 2 or 3 numbers"));
  EXPECT_THAT(refusal("gravity: 1"), HasSubstr("expected a list of 2 or 3 numbers"));
}

TEST(Dimensions, DefaultsAddNoVector) {
  EXPECT_THAT(emit_value(resolved("shape: {sphere: {radius: 1}, rotate: {angle_deg: 3}}\n"
                                  "motion: {swing: {amplitude_deg: 1, period: 1}}")),
              testing::Not(HasSubstr("[")));
}

TEST(Dimensions, APathReachesIntoAVector) {
  config::Node node = resolved("gravity: [0, -1]");
  merge_at(node, root_key(), "gravity.1", config::Node::real(-2, {}));
  EXPECT_EQ(Dimensions().read(config::Value(node)["gravity"]), (Vec{0, -2, 0}));
}

TEST(Motion, OscillatesAndSpinsInThePlane) {
  const geometry::Motion motion =
      read("motion: {velocity: [0, 1], oscillate: {amplitude: [2, 0], period: 12}, spin: -3}")
          .motion;
  const geometry::Pose<double> pose = motion.pose(1);  // A phase of 30 degrees.
  EXPECT_LT(norm(pose.position - Vec{2, 3, 0}), 1e-15);
  EXPECT_LT(norm(pose.velocity - Vec{std::numbers::pi * std::numbers::sqrt3 / 6, 1, 0}), 1e-15);
  EXPECT_EQ(pose.spin, (Vec{0, 0, -3}));
  for (const std::string part : {"velocity: [0, 1]", "oscillate: {amplitude: [2, 0], period: 1}",
                                 "spin: 1", "swing: {amplitude_deg: 1, period: 1}"}) {
    EXPECT_FALSE(read("motion: {" + part + "}").motion.is_still()) << part;
  }
}

TEST(Flag, IsReadAndWrittenAsYamlHasIt) {
  const config::Node yes = resolved("open: True");
  const config::Node no = resolved("open: false");
  EXPECT_TRUE(config::Value(yes)["open"].flag());
  EXPECT_FALSE(config::Value(no)["open"].flag());
  EXPECT_EQ(emit_document(yes), "open: true\n");
  EXPECT_THAT(refusal("open: 1"), HasSubstr("open is 1; expected true or false"));
}

geometry::TriangleMesh prism(const std::string& yaml) {
  const config::Node node = resolve(config::parse_document(yaml, {"a.yaml", {}}), prism_key(),
                                    "prism", config::Extent::whole);
  return read_prism(config::Value(node, "prism"));
}

TEST(Prism, HasTheVolumeAndCentreOfItsOutlineEitherWayRound) {
  // An L of area 4, with its centroid at (1.25, 0.75). The second repeats its first corner.
  for (const std::string outline : {"[[0, 0], [3, 0], [3, 1], [1, 1], [1, 2], [0, 2]]",
                                    "[[0, 0], [0, 2], [1, 2], [1, 1], [3, 1], [3, 0], [0, 0]]"}) {
    for (const auto& [axis, center] : {std::pair{"x", Vec{0, 1.25, 5.75}},
                                       {"y", Vec{0.75, 0, 6.25}},
                                       {"z", Vec{1.25, 0.75, 5}}}) {
      const geometry::Measures found = geometry::measure(
          prism("{center: [0, 0, 5], height: 2, outline: " + outline + ", along: " + axis + "}"));
      EXPECT_NEAR(found.volume, 8, 1e-12);
      EXPECT_NEAR(found.area, 2 * 4 + 2 * 10, 1e-12);
      EXPECT_LT(norm(found.center - center), 1e-12);
    }
  }
}

TEST(Prism, RefusesAnOutlineThatBoundsNoSolid) {
  for (const std::string outline :
       {"[[0, 0], [1, 0]]", "[[0, 0], [1, 0], [2, 0]]", "[[0, 0], [2, 1], [2, 0], [0, 2]]"}) {
    EXPECT_THAT([&] { prism("{height: 1, outline: " + outline + "}"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("prism.outline is a list")));
  }
}

}  // namespace
}  // namespace lissom::scene
