#include "kinds/vortex/bodies.hpp"
#include "kinds/vortex/case.hpp"
#include "kinds/vortex/creation.hpp"
#include "kinds/vortex/particles.hpp"
#include "kinds/vortex/planar.hpp"
#include "kinds/vortex/summation.hpp"
#include "kinds/vortex/tubes.hpp"

namespace lissom::kinds {

config::Keys vortex_keys() {
  using namespace config;
  return {
      real("core_radius", "m",
           "The core that regularises the kernel: delta, or the thesis's R. "
           "Only point_vortices allow 0.")
          .at_least(0),
      model_key(),
      choice("kernel", {"rosenhead_moore", "thesis"},
             "thesis is equation 5.6 of Zhang's thesis, for comparison only: its results change "
             "with the units and the length of the segments.")
          .or_default("rosenhead_moore"),
      summation_key(),
      vector3("freestream", "m/s", "A uniform velocity, added everywhere.").or_default("[0, 0, 0]"),
      list_of(
          map("rings",
              "Inscribed polygons, anticlockwise about their axes. Their segments come first.",
              {vector3("center", "m", "Its centre.").or_default("[0, 0, 0]"),
               vector3("axis", "1", "Its normal, of any length but zero.").or_default("[0, 0, 1]"),
               real("radius", "m", "Of the circle through its vertices.").above(0).or_default("1"),
               real("circulation", "m^2/s", "If positive, the ring moves along its axis.")
                   .or_default("1"),
               integer("segments", "Its number of sides.")
                   .at_least(3)
                   .at_most(1e8)
                   .or_default("256")}))
          .optional(),
      tubes_key(),
      map("segments", "Segments of your own. Ends with equal coordinates stay joined.",
          {file("file", "A table with the columns x0, y0, z0, x1, y1, z1 and circulation.")})
          .optional(),
      point_vortices_key(),
      bodies_key(),
      emitters_key(),
      forces_key(),
      real("decay", "1/s", "Every circulation falls as exp(-decay t).").at_least(0).optional(),
      reseeding_key(),
      limits_key(),
      tracers_key(),
      planes_key(),
      map("probes", "Fixed points at which each frame stores the velocity.",
          {file("file", "A table with the columns x, y and z.").alternative(),
           list_of(vector3("points", "m", "The points themselves.")).alternative()})
          .optional()};
}

}  // namespace lissom::kinds
