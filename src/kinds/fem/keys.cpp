#include "job/mode.hpp"
#include "kinds/fem/case.hpp"
#include "scene/body_region.hpp"
#include "scene/element_mesh.hpp"
#include "scene/motion.hpp"
#include "scene/soft_body.hpp"

namespace lissom::kinds {
namespace {

using namespace config;

Key axes_key() {
  return list_of(
             choice("axes", {"x", "y", "z"}, "Along the others the nodes are free. Otherwise all."))
      .optional();
}

Key solver_key() {
  return map("solver", "How a step or the equilibrium is found.",
             {choice("method", {"explicit", "implicit"},
                     "Of mode dynamic: symplectic Euler, or backward Euler with Newton-CG. "
                     "Otherwise explicit.")
                  .optional(),
              real("tolerance", "1",
                   "Implicit and static: of the unbalanced force, relative. Otherwise 1e-8.")
                  .above(0)
                  .at_most(0.1)
                  .optional(),
              integer("max_iterations",
                      "Implicit and static: of Newton's method in a step. Otherwise 100.")
                  .at_least(1)
                  .at_most(1e6)
                  .optional(),
              integer("load_steps",
                      "Static: applies gravity, loads and motions in this many parts. Otherwise 1.")
                  .at_least(1)
                  .at_most(1e6)
                  .optional()})
      .optional();
}

}  // namespace

Keys fem_keys() {
  return {
      mode_key(),
      scene::element_mesh_key("body"),
      scene::material_key(),
      scene::materials_key(),
      solver_key(),
      vector("gravity", "m/s^2", "A uniform acceleration. Otherwise none.").optional(),
      real("drag", "1/s", "Slows all motion, rigid motion too.").at_least(0).or_default("0"),
      map("initial", "The motion at time zero. Without it the body is at rest.",
          {vector("velocity", "m/s", "Of the centre of mass.").optional(),
           vector3("spin", "rad/s",
                   "About the centre of mass. One number, as 2D needs, is about z.")
               .or_number()
               .optional()})
          .optional(),
      scene::regions_key("fixed", "Regions whose nodes stay where they are.", {axes_key()}),
      scene::regions_key(
          "driven",
          "Regions whose nodes follow a rigid motion. A static case takes its pose at 1 s.",
          {axes_key(), scene::motion_key_2d3d().alternative(),
           vector("displacement", "m", "For mode static: how far the nodes are moved.")
               .optional()
               .alternative()}),
      scene::regions_key(
          "loads", "Forces on regions, which keep their size and direction as the body moves.",
          {vector("force", "N",
                  "The total, spread by area over the region's part of the surface or, "
                  "where it has none, equally over its nodes.")
               .alternative(),
           real("pressure", "Pa", "Pushes on the region's part of the surface at rest.")
               .alternative()}),
      scene::springs_key(),
      map("floor", "A level plane that the nodes stay above.",
          {real("height", "m", "Its z, or in 2D its y.").or_default("0"),
           real("friction", "1", "Coulomb's coefficient.").at_least(0).or_default("0")})
          .optional(),
      named(vector("probes", "m",
                   "Named points of the body at rest, whose displacements are series and metrics."))
          .optional()};
}

}  // namespace lissom::kinds
