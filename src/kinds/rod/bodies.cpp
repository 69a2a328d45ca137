#include "kinds/rod/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kinds/rod/motion.hpp"
#include "kinds/rod/places.hpp"
#include "scene/shape.hpp"
#include "scene/values.hpp"
#include "solvers/rigid/measures.hpp"

namespace lissom::kinds::rods {
namespace {

using config::Value;
using rigid::Freedom;
using rigid::Material;

config::Keys friction_keys() {
  using namespace config;
  return {
      real("friction", "1", "At rest. A contact has the geometric mean of its two sides.")
          .at_least(0)
          .or_default("0"),
      real("kinetic_friction", "1", "When sliding. Otherwise friction.").at_least(0).optional()};
}

Material read_material(const Value& key) {
  const auto or_else = [&](std::string_view name, double usual) {
    return key.has(name) ? key[name].real() : usual;
  };
  const double friction = key["friction"].real();
  if (or_else("kinetic_friction", 0) > friction) {
    key["kinetic_friction"].refuse(fmt::format("at most friction, which is {:g}", friction));
  }
  return {.friction = friction,
          .kinetic_friction = or_else("kinetic_friction", friction),
          .mass = or_else("mass", 0),
          .damping = or_else("damping", 0),
          .spin_damping = or_else("spin_damping", 0)};
}

rigid::BodyShape read_body(const Value& key, std::vector<std::string>& warnings) {
  rigid::BodyShape body;
  body.shape = scene::read_shape(key["shape"], warnings);
  body.material = read_material(key);
  if (key.has("motion")) body.freedom = Freedom::driven;
  if (key.has("density") || key.has("mass")) body.freedom = Freedom::free;
  if (key.has("density")) body.density = key["density"].real();
  for (const char* name : {"initial", "damping", "spin_damping"}) {
    if (!key.has(name) || body.freedom == Freedom::free) continue;
    key[name].fail(key[name].path() + " is for a free body; give it a density or a mass");
  }
  if (key.has("initial")) {
    body.velocity = vector_or_zero(key["initial"], "velocity");
    body.spin = vector_or_zero(key["initial"], "spin");
  }
  if (key.has("cells")) {
    if (!key["shape"].has("file"))
      key["cells"].fail(key["cells"].path() + " is for a shape from a file");
    body.cells = static_cast<int>(key["cells"].integer());
  }
  return body;
}

Drive read_drive(const Value& key, const WalkSetting& setting, bool is_static,
                 rigid::BodyShape& body) {
  const Value motion = key["motion"];
  body.pivot = motion.has("pivot") ? scene::read_vector(motion["pivot"])
                                   : geometry::measure(body.shape).center;
  Drive drive;
  drive.role = Drive::Role::body;
  drive.path = read_path(key, {*body.pivot, geometry::bounds_of(body.shape).diagonal() / 100},
                         setting, is_static);
  return drive;
}

void add_material_parameters(const Value& key, const auto& material_of, double volume,
                             std::vector<Parameter>& parameters) {
  const auto add = [&](std::string_view name, const auto& derivative) {
    if (!key.has(name)) return;
    parameters.push_back({key[name].path(), [=](const coupled::Materials& by) {
                            return std::invoke(derivative, material_of(by.rigid));
                          }});
    parameters.back().has_slope = !name.ends_with("friction") || key[name].real() > 0;
  };
  add("friction", [is_both = !key.has("kinetic_friction")](const Material& by) {
    return by.friction + (is_both ? by.kinetic_friction : 0);
  });
  add("kinetic_friction", &Material::kinetic_friction);
  add("density", [volume](const Material& by) { return volume * by.mass; });
  add("mass", &Material::mass);
  add("damping", &Material::damping);
  add("spin_damping", &Material::spin_damping);
}

}  // namespace

config::Keys body_keys() {
  using namespace config;
  Keys floor{real("height", "m", "Its z.").or_default("0")};
  Keys body{scene::shape_key()};
  for (const Key& key : friction_keys()) {
    floor.push_back(key);
    body.push_back(key);
  }
  body.insert(
      body.end(),
      {real("density", "kg/m^3", "Makes it free.").above(0).optional().alternative(),
       real("mass", "kg", "Makes it free, with an even density.").above(0).optional().alternative(),
       path_key().alternative(), initial_key(),
       real("damping", "1/s", "The rate at which a free body's velocity decays. Otherwise 0.")
           .at_least(0)
           .optional(),
       real("spin_damping", "1/s", "The same for its spin.").at_least(0).optional(),
       integer("cells", "Of a file's distance field, along its longest side. Otherwise 64.")
           .at_least(8)
           .at_most(512)
           .optional()});
  return {
      map("floor", "A level plane that everything stays above.", floor).optional(),
      list_of(
          map("bodies",
              "Rigid bodies: fixed, unless a density or a mass frees one or a motion drives it.",
              body))
          .optional()};
}

std::vector<Drive> read_bodies(const Value& config, const WalkSetting& setting, RodCase& into) {
  std::optional<rigid::Floor> floor;
  if (config.has("floor"))
    floor = {config["floor"]["height"].real(), read_material(config["floor"])};
  std::vector<rigid::BodyShape> bodies;
  std::vector<Drive> drives;
  for (const Value& key : scene::items_of(config, "bodies")) {
    rigid::BodyShape& body = bodies.emplace_back(read_body(key, into.outline.warnings));
    if (key.has("motion")) drives.push_back(read_drive(key, setting, into.is_static(), body));
  }
  const double reach = std::ranges::max(into.model.rods.edges, {}, &rod::Edge::radius).radius;
  into.model.rigid = rigid::make_model(floor, bodies, std::max(reach, into.model.mpm.cell));
  for (rigid::BodyShape& body : bodies) into.shapes.push_back(std::move(body.shape));
  if (const auto fault = rigid::overlap_at_start(into.model.rigid, into.model.rods)) {
    config[bodies.empty() ? "floor" : "bodies"].fail(*fault);
  }
  return drives;
}

double distance_to_fixed(const rigid::Model& model, const Vec3<double>& point) {
  double distance = model.floor ? point.z - model.floor->height : HUGE_VAL;
  for (std::size_t b = 0; b < model.bodies.size(); ++b) {
    if (model.bodies[b].freedom != Freedom::fixed) continue;
    distance =
        std::min(distance, model.bodies[b].distance(model.start.bodies[b].to_body(point)).value);
  }
  return distance;
}

void add_body_parameters(const Value& config, RodCase& into) {
  if (config.has("floor")) {
    add_material_parameters(
        config["floor"], [](const rigid::Materials& all) { return all.floor; }, 0, into.parameters);
  }
  for (std::size_t b = 0; const Value& key : scene::items_of(config, "bodies")) {
    add_material_parameters(
        key, [b](const rigid::Materials& all) { return all.bodies[b]; },
        geometry::measure(into.shapes[b]).volume, into.parameters);
    ++b;
  }
}

}  // namespace lissom::kinds::rods
