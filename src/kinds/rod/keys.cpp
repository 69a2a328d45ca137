#include "job/mode.hpp"
#include "kinds/rod/bodies.hpp"
#include "kinds/rod/case.hpp"
#include "kinds/rod/handles.hpp"
#include "kinds/rod/places.hpp"
#include "kinds/rod/soft_bodies.hpp"
#include "scene/rods.hpp"

namespace lissom::kinds::rods {
namespace {

using namespace config;

Key solver_key() {
  return map("solver", "How a step or the equilibrium is found.",
             {choice(
                  "method", {"explicit", "implicit"},
                  "Of mode dynamic. implicit takes long steps on stiff wire. Otherwise explicit.")
                  .optional(),
              integer(
                  "rounds",
                  "Explicit: passes over contacts and inextensible edges in a step. Otherwise 10.")
                  .at_least(1)
                  .at_most(1000)
                  .optional(),
              real("cell", "m",
                   "Of the grid of soft_bodies, with 8 particles in each. Otherwise an eighth of "
                   "the "
                   "width of the thinnest body.")
                  .above(0)
                  .optional(),
              integer("load_steps",
                      "Static: follows the motions in this many straight parts, while gravity and "
                      "loads grow. Otherwise 1, or 20 if a motion is not straight.")
                  .at_least(1)
                  .at_most(1e6)
                  .optional()})
      .optional();
}

Key contact_key() {
  return map("contact", "Of rods with each other and with themselves.",
             {flag("between_rods", "Without it they pass through each other, and steps cost less.")
                  .or_default("true"),
              integer("edges_apart", "Edges of one rod whose numbers differ by less never touch.")
                  .at_least(2)
                  .at_most(1e7)
                  .or_default("2"),
              real("easing_time", "s", "Over which rods that start in each other are pushed apart.")
                  .above(0)
                  .or_default("0.1")});
}

}  // namespace

Keys rod_keys() {
  Keys own = handle_keys();
  own.push_back(initial_key());
  Keys keys{mode_key(),
            vector3("gravity", "m/s^2", "A uniform acceleration. Otherwise none.").optional(),
            scene::rods_key(own), grippers_key()};
  for (const Key& key : body_keys()) keys.push_back(key);
  keys.insert(keys.end(), {soft_bodies_key(), contact_key(), solver_key(), gradient_key()});
  return keys;
}

}  // namespace lissom::kinds::rods
