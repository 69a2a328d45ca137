#include "kinds/pbf/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kinds/pbf/checks.hpp"
#include "kinds/pbf/constraint.hpp"
#include "kinds/pbf/outline.hpp"
#include "kinds/pbf/sources.hpp"
#include "scene/motion.hpp"
#include "scene/shape.hpp"
#include "scene/vectors.hpp"

namespace lissom::kinds {
namespace {

using config::Value;

double real_or(const Value& map, std::string_view name, double otherwise) {
  return map.has(name) ? map[name].real() : otherwise;
}

pbf::KernelKind read_kernel(const Value& key) {
  if (key.is("cubic")) return pbf::KernelKind::cubic;
  return key.is("poly6") ? pbf::KernelKind::poly6 : pbf::KernelKind::poly6_spiky;
}

pbf::Projection read_projection(const Value& config) {
  pbf::Projection projection;
  projection.tolerance = real_or(config, "density_tolerance", 0);
  const bool adapts = projection.tolerance > 0;
  projection.iterations = static_cast<int>(real_or(config, "iterations", adapts ? 2 : 10));
  projection.max_iterations = static_cast<int>(real_or(config, "max_iterations", 100));
  if (config.has("max_iterations") && !adapts) {
    config["max_iterations"].fail(
        "max_iterations needs density_tolerance; for a fixed number, set iterations");
  }
  if (adapts && projection.max_iterations < projection.iterations) {
    config["density_tolerance"].fail(fmt::format("max_iterations, {}, is less than iterations, {}",
                                                 projection.max_iterations, projection.iterations));
  }
  projection.relaxation = config["relaxation"].real();
  projection.softness = config["softness"].real();
  projection.cohesion = config["cohesion"].flag();
  return projection;
}

void read_artificial_pressure(const Value& config, double acceleration, pbf::Projection& into) {
  constexpr double usual_kappa = 3;
  into.repulsion = usual_kappa * acceleration;
  if (!config.has("artificial_pressure")) return;
  const Value pressure = config["artificial_pressure"];
  into.repulsion =
      real_or(pressure, "kappa", usual_kappa) * real_or(pressure, "acceleration", acceleration);
  if (pressure.has("k")) into.k = pressure["k"].real();
}

pbf::Forces<double> read_forces(const Value& config, scene::Dimensions& dimensions) {
  pbf::Forces<double> forces;
  forces.gravity = scene::read_or_zero(config, "gravity", dimensions);
  forces.drag = config["drag"].real();
  if (config.has("central_gravity")) {
    const Value central = config["central_gravity"];
    forces.central = central["strength"].real();
    forces.center = scene::read_or_zero(central, "center", dimensions);
    forces.softening = real_or(central, "softening", config["spacing"].real());
  }
  return forces;
}

pbf::Tank read_tank(const Value& key, scene::Dimensions& dimensions) {
  pbf::Tank tank;
  tank.box = read_corners(key, dimensions);
  tank.motion = scene::read_motion(key, tank.box.center(), dimensions);
  if (key.has("periodic")) {
    for (const Value& axis : key["periodic"].items())
      tank.periodic.at(axis.text().front() - 'x') = true;
  }
  return tank;
}

/// All that has vectors, and so decides between 2D and 3D.
std::vector<NamedSource> read_scene(const Value& config, const CaseContext& context,
                                    PbfCase& into) {
  pbf::Scene& scene = into.scene;
  std::vector<std::string>& warnings = into.outline.warnings;
  scene::Dimensions dimensions;
  if (config.has("tank")) scene.tank = read_tank(config["tank"], dimensions);
  scene.forces = read_forces(config, dimensions);
  std::vector<NamedSource> sources = read_sources(config, context, dimensions, warnings);
  const std::vector<Value> obstacles =
      config.has("obstacles") ? config["obstacles"].items() : std::vector<Value>{};
  std::vector<geometry::Shape> shapes;
  for (const Value& obstacle : obstacles) {
    shapes.push_back(scene::read_shape(obstacle["shape"], dimensions, warnings));
    scene.obstacles.push_back(
        {{}, scene::read_motion(obstacle, geometry::measure(shapes.back()).center, dimensions)});
  }

  scene.dimensions = dimensions.count() == 2 ? 2 : 3;
  scene.spacing = config["spacing"].real();
  const bool wide = scene.dimensions == 2 && scene.kernel != pbf::KernelKind::cubic;
  scene.radius = scene.spacing * real_or(config, "kernel_radius", wide ? 2.5 : 2);
  if (config.has("constraint")) take_constraint(config, dimensions.count(), into);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    scene.obstacles[i].solid = solid_field(shapes[i], obstacles[i], scene);
  }
  for (NamedSource& named : sources) fill(named, scene);
  return sources;
}

}  // namespace

std::unique_ptr<Case> read_pbf_case(const Value& config, const CaseContext& context) {
  auto result = std::make_unique<PbfCase>();
  result->precision = context.precision;
  result->density = config["density"].real();
  result->start_iterations = config["start_iterations"].integer();
  pbf::Scene& scene = result->scene;
  scene.kernel = read_kernel(config["kernel"]);
  scene.projection = read_projection(config);
  scene.viscosity = config["viscosity"].real();
  scene.wall_viscosity = config["wall_viscosity"].real();
  scene.vorticity = config["vorticity"].real();

  std::vector<NamedSource> sources = read_scene(config, context, *result);
  double particles = 0;
  for (const NamedSource& named : sources) particles += named.estimate(scene);
  outline_size(config, particles, *result);
  if (scene.tank) check_period(config["tank"], scene, *scene.tank);
  check_fluid(sources, scene);
  check_obstacles(config, scene);
  for (NamedSource& named : sources) result->sources.push_back(std::move(named.source));
  result->outline.is_random = std::ranges::any_of(
      result->sources, [](const pbf::Source& source) { return source.jitter > 0; });

  const Scales scales = find_scales(*result);
  result->speed = scales.speed;
  // The middle of all the fluid could be far from most of it.
  const pbf::Source& first = result->sources.front();
  scene.origin = first.position(static_cast<Index>(first.sites() / 2));
  read_artificial_pressure(config, scales.acceleration, scene.projection);
  outline_accuracy(config, scales, *result);
  return result;
}

}  // namespace lissom::kinds
