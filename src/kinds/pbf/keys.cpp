#include <fmt/core.h>

#include "kinds/pbf/case.hpp"
#include "scene/motion.hpp"
#include "scene/shape.hpp"
#include "training/constraint_key.hpp"

namespace lissom::kinds {
namespace {

using namespace config;

/// Adds what every source of fluid has.
Key source(std::string name, std::string about, Keys own) {
  own.insert(own.end(),
             {vector("velocity", "m/s", "Added to that of every particle.").optional(),
              vector3("spin", "rad/s",
                      "An angular velocity about its middle. One number, as 2D needs, is about z.")
                  .or_number()
                  .optional(),
              real("jitter", "spacings", "The most by which each coordinate is shifted at random.")
                  .at_least(0)
                  .at_most(0.5)
                  .or_default("0"),
              flag("carve", "Leaves out the fluid at obstacles, which is otherwise refused.")
                  .or_default("false")});
  return map(std::move(name), std::move(about), std::move(own));
}

Keys solver_keys() {
  return {
      real("spacing", "m", "Between particles at rest.").at_least(1e-9).at_most(1e9),
      real("kernel_radius", "spacings", "Otherwise 2; for poly6_spiky and poly6 in 2D, 2.5.")
          .at_least(least_kernel_radius)
          .at_most(most_kernel_radius)
          .optional(),
      choice(
          "kernel", {"cubic", "poly6_spiky", "poly6"},
          "Of the density and its gradient. poly6_spiky is the pair of Macklin and Mueller, "
          "under which deep fluid never comes to rest. poly6 follows its own gradient, which lets "
          "particles pair up; it teaches a learned kernel.")
          .or_default("cubic"),
      real("density", "kg/m^3", "At rest. It scales energy and momentum, and not the motion.")
          .above(0)
          .or_default("1000"),
      integer("iterations",
              "Of the projection in each step. Otherwise 10. With density_tolerance it is the "
              "least number, and otherwise 2.")
          .at_least(1)
          .at_most(1e6)
          .optional(),
      real("density_tolerance", "1", "Iterates until the mean compression is no more than this.")
          .at_least(1e-7)
          .optional(),
      integer("max_iterations", "With density_tolerance: the most in a step. Otherwise 100.")
          .at_least(1)
          .at_most(1e6)
          .optional(),
      integer("start_iterations",
              "Before time zero. They take out the compression that jitter or a table of particles "
              "brings, which the first step would turn into speed.")
          .at_least(0)
          .at_most(1e6)
          .or_default("0"),
      real("relaxation", "1", "The share of each correction that is applied.")
          .above(0)
          .at_most(1)
          .or_default("0.5"),
      real("softness", "1",
           "Added to the constraint's squared gradient, as a share of that at rest.")
          .at_least(1e-9)
          .or_default("0.01"),
      flag("cohesion", "Lets a density below the rest density pull, which rounds free surfaces.")
          .or_default("false"),
      map("artificial_pressure", "Keeps particles from pairing up.",
          {real("kappa", "1",
                "Its strength against the acceleration, at any scale and step. Otherwise 3.")
               .at_least(0)
               .optional()
               .alternative(),
           real("k", "1", "Its strength in each iteration, whatever the step.")
               .at_least(0)
               .at_most(1)
               .optional()
               .alternative(),
           real("acceleration", "m/s^2",
                "For kappa. Otherwise gravity; without that, the highest speed squared over the "
                "fluid's size.")
               .above(0)
               .optional()})
          .optional(),
      training::constraint_key(
          "A learned one, in the place of the density constraint and the artificial pressure. It "
          "brings its radius, iterations and automatic dt; kernel then only measures."),
      real("viscosity", "1", "The XSPH coefficient, which acts once a step.")
          .at_least(0)
          .at_most(1)
          .or_default(fmt::format("{}", usual_viscosity)),
      real("wall_viscosity", "1", "The same between fluid and solids. Zero is free slip.")
          .at_least(0)
          .at_most(1)
          .or_default("0"),
      real("vorticity", "1/s", "The strength of vorticity confinement.")
          .at_least(0)
          .or_default("0")};
}

}  // namespace

Keys pbf_keys() {
  Keys keys = solver_keys();
  keys.insert(
      keys.end(),
      {vector("gravity", "m/s^2", "A uniform acceleration. Otherwise none.").optional(),
       map("central_gravity", "An acceleration towards a point.",
           {real("strength", "m/s^2", "Its size far from the point."),
            vector("center", "m", "Otherwise the origin.").optional(),
            real("softening", "m", "It fades within this distance. Otherwise the spacing.")
                .at_least(1e-9)
                .optional()})
           .optional(),
       real("drag", "1/s", "Each step multiplies velocities by 1 - drag dt.")
           .at_least(0)
           .or_default("0"),
       map("tank", "A closed box round the fluid. Without it space is open.",
           {vector("min", "m", "The low corner of its inner faces."),
            vector("max", "m", "The high corner."),
            list_of(choice("periodic", {"x", "y", "z"},
                           "Directions in which space repeats, with no walls."))
                .optional(),
            scene::motion_key_2d3d()})
           .optional(),
       list_of(map("obstacles", "Solids that the fluid flows round, and does not move.",
                   {scene::shape_key_2d3d(), scene::motion_key_2d3d()}))
           .optional(),
       list_of(
           source("blocks",
                  "Boxes of fluid, with a particle at the centre of each whole cell from min on.",
                  {vector("min", "m", "The low corner."), vector("max", "m", "The high corner.")}))
           .optional(),
       list_of(source("spheres", "Balls of fluid; discs in 2D.",
                      {vector("center", "m", "Its centre."),
                       real("radius", "m", "Its radius.").above(0)}))
           .optional(),
       list_of(source("volumes", "Fluid in any shape, such as a closed mesh.",
                      {scene::shape_key_2d3d()}))
           .optional(),
       source("particles", "Particles of your own, about a spacing apart.",
              {file("file",
                    "A table with the columns x, y and in 3D z, and optionally vx, vy and vz.")})
           .optional()});
  return keys;
}

}  // namespace lissom::kinds
