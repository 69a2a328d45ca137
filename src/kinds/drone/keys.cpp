#include <algorithm>

#include "kinds/drone/case.hpp"
#include "scene/element_mesh.hpp"
#include "scene/shape.hpp"
#include "scene/soft_body.hpp"

namespace lissom::kinds {
namespace {

using namespace config;

Keys design_keys() {
  Key material = scene::material_key();
  Key& damping = *std::ranges::find(material.children, "damping", &Key::name);
  damping = damping.or_default("0.002");
  return {
      scene::element_mesh_key("body"),
      material,
      scene::materials_key(),
      scene::springs_key(),
      real("mass", "kg", "The densities are scaled to give it. A 2D body is 1 m thick.")
          .above(0)
          .or_default("1"),
      real("modulus_scale", "1",
           "Multiplies every modulus and spring, and keeps the damping ratios of the modes.")
          .above(0)
          .or_default("1"),
      real("mesh_stiffening", "1",
           "How many times too stiff the mesh's linear elements are in bending. Every modulus is "
           "divided by it. Otherwise 1.")
          .at_least(1)
          .optional(),
      real("gravity", "m/s^2", "Its size. It acts along -z, or in 2D along -y.")
          .above(0)
          .or_default("9.81"),
      real("drag", "1/s", "Slows all motion, rigid motion too.").at_least(0).or_default("0.2"),
      list_of(map("rotors", "Each pushes along the outward normal of the surface round it.",
                  {vector("at", "m", "A point of the surface at rest.")})),
      real("max_thrust", "N", "Of each rotor.").above(0).or_default("10"),
      flag("reversible", "Whether the least thrust is -max_thrust, and not 0.").or_default("false"),
      map("central_sensor", "The inertial sensor that gives the attitude.",
          {vector("at", "m", "A point of the body at rest.")}),
      list_of(map("sensors", "The others. Their angles to the central one are the shape.",
                  {vector("at", "m", "A point of the body at rest."),
                   vector3("outward", "1",
                           "In 3D: the angle is the body's slope in this level direction. "
                           "Otherwise that from the central sensor.")
                       .optional()})),
      real("patch_radius", "m", "Of the material that a rotor pushes and a sensor follows.")
          .above(0)
          .or_default("0.1"),
      integer("substeps",
              "The least steps of the body in each time.dt, which is the control step. auto takes "
              "the stability limit at rest, with a margin.")
          .at_least(1)
          .at_most(1e6)
          .or_word("auto")
          .or_default("auto")};
}

Key noise_key() {
  const auto deviation = [](const char* name, const char* unit, const char* about) {
    return real(name, unit, about).at_least(0).or_default("0");
  };
  return map("noise",
             "Deviations of Gaussian noise in the series and in what a controller sees. Metrics "
             "have none.",
             {deviation("angle", "rad", "Of shape, attitude and heading."),
              deviation("angular_velocity", "rad/s", "Of their rates."),
              deviation("position", "m", "Along each axis."),
              deviation("velocity", "m/s", "Along each axis.")})
      .optional();
}

Key excitation_key() {
  return map("excitation", "The thrust of controller.type random.",
             {list_of(real("mean", "N",
                           "One for each rotor, or one for all. Otherwise an even share of the "
                           "weight."))
                  .optional(),
              real("amplitude", "N",
                   "Thrust is uniform within this of the mean, then clipped. Otherwise an even "
                   "share of the weight.")
                  .at_least(0)
                  .optional(),
              real("min_hold", "s", "The shortest time between draws.")
                  .above(0)
                  .at_most(1e6)
                  .or_default("0.05"),
              real("max_hold", "s", "The longest.").above(0).at_most(1e6).or_default("0.3"),
              real("max_tilt", "rad", "An episode ends beyond it.")
                  .above(0)
                  .at_most(1.57)
                  .or_default("1")});
}

Key controller_key() {
  const auto weight = [](const char* name, const char* fallback, const char* about) {
    return real(name, "1", about).above(0).or_default(fallback);
  };
  return map(
      "controller", "What sets the thrust.",
      {choice("type", {"random", "trim", "relinearising", "rigid", "geometry_updating"},
              "random makes training data, and ignores goals, obstacles and passage. trim and "
              "relinearising use the model. The last two are baselines.")
           .or_default("random"),
       file("model", "The trajectory.vtkhdf or dataset.h5 of a run that trained d, g and h.")
           .optional(),
       integer("model_case",
               "Which case of a sweep of models. Otherwise its only one, or that with this seed.")
           .at_least(0)
           .optional(),
       map("weights", "The diagonals of Q and R, for SI units.",
           {weight("shape", "1", "Of each sensor's angle."),
            weight("shape_rate", "0.01", "Of its rate."),
            weight("attitude", "1", "Of roll and pitch, or of the angle in 2D."),
            weight("attitude_rate", "0.1", "Of their rates."),
            weight("position", "1", "Along each axis."),
            weight("velocity", "1", "Along each axis."), weight("thrust", "1", "Of each rotor.")}),
       real("reach", "m", "The greatest error of position that is fed back or integrated.")
           .above(0)
           .or_default("1"),
       real("ki", "1/s",
            "All but relinearising: the share of that error's integral, and of a commanded "
            "attitude's.")
           .at_least(0)
           .or_default("0.3"),
       real("transition", "s", "trim: the time in which it takes up a goal's angles.")
           .at_least(0)
           .or_default("2"),
       integer("every",
               "Steps between linearisations. Otherwise 10 for relinearising, and 1 for "
               "geometry_updating.")
           .at_least(1)
           .optional(),
       choice("riccati", {"discrete", "continuous"},
              "relinearising: the equation of its gain. continuous is the thesis's, and can drive "
              "fast modes unstable.")
           .or_default("discrete"),
       real("kp", "1", "relinearising: the waypoint's share of the way. Scale it with every.")
           .above(0)
           .or_default("0.1"),
       real("kd", "s", "relinearising: how far the waypoint leads the motion.").or_default("0")});
}

Keys course_keys() {
  const auto angles = [](const char* name, const char* about) {
    return list_of(real(name, "rad", about).at_least(-1.57).at_most(1.57).or_word("free"))
        .optional();
  };
  Key obstacle = scene::shape_key_2d3d();
  std::erase_if(obstacle.children, [](const Key& key) {
    return key.name != "sphere" && key.name != "box" && key.name != "cylinder";
  });
  obstacle.name = "obstacles";
  obstacle.about = "They exert no force. Touching one is a crash.";
  const std::vector<std::string> axes{"x", "y", "z"};
  return {
      list_of(map("goals",
                  "Each holds until the next begins. Otherwise the drone stays where it is.",
                  {real("from", "s", "When it begins: 0 for the first, and rising.")
                       .at_least(0)
                       .or_default("0"),
                   vector("position", "m",
                          "Of the mean of all sensors. Otherwise where the last goal has got to.")
                       .optional(),
                   vector("velocity", "m/s", "With which that position moves.").optional(),
                   angles("attitude",
                          "Roll and pitch, or in 2D one angle. Without position and velocity, only "
                          "the height is held."),
                   angles("shape", "An angle for each of sensors.")}))
          .optional(),
      list_of(obstacle).optional(),
      map("passage", "Where the drone must be narrow. It adds the metrics of width and drift.",
          {choice("along", axes, "The axis that it flies along, towards greater values."),
           choice("across", axes, "The axis of its width and its drift."),
           real("from", "m", "Where the passage begins, ahead of all of the body."),
           real("to", "m", "Where it ends.")})
          .optional()};
}

}  // namespace

Keys drone_keys() {
  Keys keys = design_keys();
  keys.insert(keys.end(), {noise_key(), controller_key(), excitation_key()});
  const Keys course = course_keys();
  keys.insert(keys.end(), course.begin(), course.end());
  return keys;
}

}  // namespace lissom::kinds
