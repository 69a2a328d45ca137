#include "job/mode.hpp"
#include "kinds/spline/case.hpp"
#include "scene/camera_pose.hpp"
#include "scene/limits.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::splines {
namespace {

using namespace config;

/// The condition of bending grows with the fourth power of this, and then uses up a double.
constexpr double most_spans = 1000;

std::vector<scene::Limit> limits() {
  const std::string untouched = "a spline touches nothing";
  const std::string elastic = "a spline is elastic";
  const std::string implicit = "its steps are implicit";
  return {{"rods.N.inextensible",
           "a spline stretches; a large stretch_stiffness does no harm",
           {"false"}},
          {"rods.N.material.friction", untouched, {"0"}},
          {"rods.N.material.kinetic_friction", untouched, {"0"}},
          {"rods.N.material.yield_curvature", elastic},
          {"rods.N.material.creep_rate", elastic},
          {"grippers", "a tracker or a hold's motion moves a spline"},
          {"floor", untouched},
          {"bodies", untouched},
          {"soft_bodies", untouched},
          {"contact", untouched},
          {"solver.method", implicit, {"implicit"}},
          {"solver.rounds", implicit},
          {"solver.cell", untouched},
          {"gradient", "only kind rod has derivatives"},
          {"identify", "only kind rod has derivatives"}};
}

Key solver_key() {
  return map(
      "solver", "How a step or the equilibrium is found.",
      {choice("integrator", {"midpoint", "backward_euler"},
              "Of mode dynamic. backward_euler damps all motion. Otherwise midpoint.")
           .optional(),
       choice(
           "stretch_rule", {"reduced", "gauss"},
           "Where stretching is integrated. With gauss a stiff beam locks. Otherwise reduced for "
           "a spline, and gauss for beam elements.")
           .optional(),
       real("tolerance", "1",
            "Of mode dynamic: the error that a step may leave in the forces, over those of "
            "inertia. Otherwise 0.0001.")
           .above(0)
           .at_most(0.01)
           .optional(),
       integer("load_steps",
               "An equilibrium follows the motions in at least this many parts, while gravity and "
               "loads grow. Otherwise 1, or 20 with motions or torques.")
           .at_least(1)
           .at_most(1e6)
           .optional()});
}

Key spline_rods_key() {
  Keys own{integer("control_points", "Of a spline. Otherwise elements + 3, or without those 12.")
               .at_least(4)
               .at_most(most_spans + 3)
               .optional()};
  for (const Key& key : scene::handle_keys()) own.push_back(key);
  own.push_back(scene::initial_key());
  return scene::rods_key(own);
}

}  // namespace

Keys spline_keys() {
  Keys keys{
      mode_key(),
      choice("model", {"spline", "beam_elements"},
             "beam_elements are cubic Hermite elements with the same strains.")
          .or_default("spline"),
      choice("start", {"as_drawn", "equilibrium"},
             "Of mode dynamic. equilibrium is under gravity and the loads that act at time 0.")
          .or_default("as_drawn"),
      vector3("gravity", "m/s^2", "A uniform acceleration. Otherwise none.").optional(),
      spline_rods_key(),
      tracker_key(),
      map("camera", "A fixed camera, in OpenCV's conventions, to chain the calibration with.",
          scene::camera_pose_keys())
          .optional(),
      reference_key(),
      solver_key()};
  Key& elements = scene::key_at(keys, "rods.N.elements");
  elements = elements.at_most(most_spans);
  elements.about =
      "The edges of its output, and unless control_points is set its spans or beam elements, of "
      "which there are otherwise 25.";
  for (const char* list : {"holds", "loads", "masses"}) {
    scene::key_at(keys, std::string("rods.N.") + list + ".N.at").about =
        "A share of the length from the root.";
  }
  return scene::with_limits(std::move(keys), limits());
}

void require_honoured(const Value& config) { scene::require_within(config, limits()); }

}  // namespace lissom::kinds::splines
