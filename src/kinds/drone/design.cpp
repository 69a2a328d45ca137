#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "kinds/drone/case.hpp"
#include "scene/body_region.hpp"
#include "scene/element_mesh.hpp"
#include "scene/soft_body.hpp"
#include "scene/vectors.hpp"

namespace lissom::kinds {
namespace {

using config::Value;
using multicopter::Design;
using multicopter::Point;

void scale_matter(const Value& config, Design& design) {
  fem::Model& body = design.body;
  const std::vector<double> given = fem::node_masses(body);
  design.mass = config["mass"].real();
  const double heavier = design.mass / std::accumulate(given.begin(), given.end(), 0.0);
  const double stiffer = config["modulus_scale"].real();
  const double locking = config.has("mesh_stiffening") ? config["mesh_stiffening"].real() : 1;
  for (fem::Material& material : body.materials) {
    material.density *= heavier;
    material.youngs_modulus *= stiffer / locking;
    material.damping /= std::sqrt(stiffer);
  }
  for (fem::Spring& spring : body.springs) {
    spring.stiffness *= stiffer;
    spring.damping *= std::sqrt(stiffer);
  }
  design.masses = fem::node_masses(body);
}

template <class Part>
Part fitted(multicopter::Attached<Part> attached, const Value& at, double radius,
            std::string_view place) {
  if (!(attached.distance <= radius / 2)) {
    at.fail(fmt::format("{} is {:.3g} m off {}; expected at most {:g} m, half of patch_radius",
                        at.path(), attached.distance, place, radius / 2));
  }
  return std::move(attached.part);
}

void read_rotors(const Value& config, scene::Dimensions& dimensions, Design& design) {
  const geometry::ElementMesh& mesh = *design.body.mesh;
  const std::vector<geometry::BoundaryFace> surface = boundary_faces(mesh);
  const double radius = design.patch_radius;
  design.max_thrust = config["max_thrust"].real();
  design.min_thrust = config["reversible"].flag() ? -design.max_thrust : 0;
  double lift = 0;
  for (const Value& key : config["rotors"].items()) {
    const Value at = key["at"];
    const multicopter::Rotor& rotor = design.rotors.emplace_back(
        fitted(multicopter::attach_rotor(mesh, surface, dimensions.read(at), radius), at, radius,
               "the body's surface"));
    if (rotor.faces.empty()) config["patch_radius"].refuse("at least a hundredth of an element");
    const double upwards = dot(rotor.direction(mesh.nodes), design.up());
    lift += std::max(upwards * design.max_thrust, upwards * design.min_thrust);
  }
  if (design.rotors.empty()) config["rotors"].refuse("at least one rotor");
  const double weight = design.mass * norm(design.body.gravity);
  if (lift <= weight) {
    config["max_thrust"].fail(fmt::format(
        "the drone cannot hover: with max_thrust {:g} N its rotors lift {:.3g} N along {}, and it "
        "weighs {:.3g} N. A rotor pushes along the outward normal of the surface",
        design.max_thrust, lift, mesh.dimensions == 2 ? 'y' : 'z', weight));
  }
}

void read_sensors(const Value& config, scene::Dimensions& dimensions, Design& design) {
  const auto sensor_at = [&](const Value& at) {
    return fitted(
        multicopter::attach_sensor(*design.body.mesh, dimensions.read(at), design.patch_radius), at,
        design.patch_radius, "the body");
  };
  design.central = sensor_at(config["central_sensor"]["at"]);
  for (const Value& key : config["sensors"].items()) {
    multicopter::Sensor& sensor = design.sensors.emplace_back(sensor_at(key["at"]));
    Point outward = sensor.at - design.central.at;
    if (key.has("outward")) {
      dimensions.require_3d(key["outward"], "leave it out, since in 2D angles are about z");
      outward = scene::read_direction(key["outward"]);
    }
    if (design.dimensions() == 2) continue;
    outward.z = 0;
    if (norm(outward) < 1e-9) {
      key.fail(
          fmt::format("{} has no level direction for its angle; give it an outward that is "
                      "not along z",
                      key.path()));
    }
    sensor.outward = outward / norm(outward);
  }
  if (design.sensors.empty()) config["sensors"].refuse("at least one sensor");
}

}  // namespace

void read_design(const Value& config, const CaseContext& context, scene::Dimensions& dimensions,
                 DroneCase& into) {
  const auto placed = scene::read_element_mesh(config["body"], dimensions, context.generated);
  into.outline.warnings = placed->notes;
  Design& design = into.design;
  design.body.mesh = {placed, &placed->mesh};
  scene::read_materials(config, dimensions, design.body);
  scene::read_springs(config, dimensions, design.body);
  scale_matter(config, design);
  design.body.gravity = -config["gravity"].real() * design.up();
  design.body.drag = config["drag"].real();
  design.patch_radius = config["patch_radius"].real();
  read_rotors(config, dimensions, design);
  read_sensors(config, dimensions, design);
}

}  // namespace lissom::kinds
