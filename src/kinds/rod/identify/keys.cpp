#include "kinds/rod/identify/camera.hpp"
#include "kinds/rod/identify/case.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::rods {
namespace {

using namespace config;

Key parameters_key() {
  return list_of(map(
      "parameters", "The numbers to fit. Their values in the config are the first guess.",
      {text("key",
            "Such as rods.0.section.bending_stiffness: any number for which gradient writes a "
            "derivative, but for poisson_ratio."),
       real("min", "", "In that key's unit. Otherwise the first guess / 1000.").above(0).optional(),
       real("max", "", "Otherwise the first guess x 1000.").above(0).optional()}));
}

Key views_key() {
  return list_of(map("views", "Masks of all rods, by camera.",
                     {camera_key(),
                      list_of(map("masks", "In any order.",
                                  {real("time", "s", "When it was taken.").at_least(0),
                                   file("file",
                                        "A PNG of the camera's size, in which the rods are bright, "
                                        "or opaque on a transparent ground.")})),
                      flag("invert", "Whether the rods are dark, or transparent, instead.")
                          .or_default("false")}))
      .optional()
      .alternative();
}

Key tracks_key() {
  return list_of(map("tracks", "In place of views: points that were followed on a rod.",
                     {scene::rod_number_key().or_default("0"),
                      file("file",
                           "A CSV table of t, at, x, y, z, where at is a share of the rod's length "
                           "from its root. A missing coordinate is empty or nan."),
                      camera_key().optional()}))
      .optional()
      .alternative();
}

}  // namespace

Key identify_key() {
  return map("identify",
             "Fits stiffnesses and other numbers of the scene to what was seen of its rods. The "
             "frames are then the fitted motion.",
             {parameters_key(), views_key(), tracks_key(),
              integer("iterations", "The most sets of values that are tried, with the first guess.")
                  .at_least(1)
                  .at_most(1e5)
                  .or_default("100"),
              real("tolerance", "1",
                   "The descent ends when a step promises less than this share of the loss.")
                  .at_least(0)
                  .at_most(1)
                  .or_default("1e-4")})
      .optional();
}

}  // namespace lissom::kinds::rods
