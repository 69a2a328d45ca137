#include "kinds/vortex/reseeding.hpp"

#include <cmath>
#include <numbers>

#include "kinds/vortex/regions.hpp"

namespace lissom::kinds {
namespace {

double cosine_of(const config::Value& degrees) {
  return std::cos(degrees.real() * std::numbers::pi / 180);
}

void read_merge(const config::Value& merge, vortex::Reseeding& into) {
  into.merge_distance = merge["distance"].real();
  // At the ends of their ranges the angles must admit nothing, whatever the rounding.
  if (merge["opposed_deg"].real() < 180) into.opposed_cosine = cosine_of(merge["opposed_deg"]);
  if (merge["parallel_deg"].real() > 0) into.parallel_cosine = cosine_of(merge["parallel_deg"]);
}

}  // namespace

config::Key reseeding_key() {
  using namespace config;
  return map("reseeding", "Splits, merges and deletes segments after each step, in that order.",
             {real("max_length", "m", "A longer segment is halved.").above(0).optional(),
              map("merge", "Two segments merge if each is the other's nearest candidate.",
                  {real("distance", "m", "Candidates' midpoints are closer than this.").above(0),
                   real("opposed_deg", "deg",
                        "Their strengths make a wider angle than this; 180 for never.")
                       .at_least(90)
                       .at_most(180)
                       .or_default("150"),
                   real("parallel_deg", "deg",
                        "Or a narrower one than this; 0 for never. Shedding needs about 30.")
                       .at_least(0)
                       .at_most(90)
                       .or_default("0")})
                  .optional(),
              real("min_circulation", "m^2/s", "A weaker segment is deleted, or is not shed.")
                  .above(0)
                  .optional(),
              region_key("keep", "A segment whose midpoint leaves it is deleted.").optional()})
      .optional();
}

vortex::Reseeding read_reseeding(const config::Value& config) {
  vortex::Reseeding result;
  if (!config.has("reseeding")) return result;
  const config::Value given = config["reseeding"];
  if (given.has("max_length")) result.max_length = given["max_length"].real();
  if (given.has("merge")) read_merge(given["merge"], result);
  if (given.has("min_circulation")) result.min_circulation = given["min_circulation"].real();
  if (given.has("keep")) {
    result.keep = read_region(given["keep"]);
    const Vec3<double>& half = result.keep->half;
    if (half.x == 0 || half.y == 0 || half.z == 0) {
      given["keep"].fail("reseeding.keep is flat; expected a region with a volume");
    }
  }
  return result;
}

}  // namespace lissom::kinds
