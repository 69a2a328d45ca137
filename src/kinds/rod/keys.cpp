#include "job/mode.hpp"
#include "kinds/rod/case.hpp"
#include "kinds/rod/identify/case.hpp"
#include "scene/path_keys.hpp"
#include "scene/rod_handles.hpp"
#include "scene/rod_places.hpp"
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
              scene::cell_key(),
              integer("load_steps",
                      "Static: follows the motions in this many straight parts, while gravity and "
                      "loads grow. Otherwise 1, or 20 if a motion is not straight.")
                  .at_least(1)
                  .at_most(1e6)
                  .optional()})
      .optional();
}

}  // namespace

Keys rod_keys() {
  Keys own = scene::handle_keys();
  own.push_back(scene::initial_key());
  Keys keys{mode_key(),
            vector3("gravity", "m/s^2", "A uniform acceleration. Otherwise none.").optional(),
            scene::rods_key(own), scene::grippers_key()};
  for (const Key& key : scene::body_keys({scene::path_key()})) keys.push_back(key);
  keys.insert(keys.end(), {scene::soft_bodies_key(), scene::contact_key(), solver_key(),
                           gradient_key(), identify_key()});
  return keys;
}

}  // namespace lissom::kinds::rods
