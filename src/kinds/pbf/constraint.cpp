#include "kinds/pbf/constraint.hpp"

#include <fmt/core.h>

#include <cmath>

#include "training/constraint_key.hpp"

namespace lissom::kinds {
namespace {

using config::Value;

[[noreturn]] void refuse(const Value& key, std::string_view reason) {
  key.fail(fmt::format("{} cannot be set with constraint, {}; drop it, or set it to null",
                       key.path(), reason));
}

/// A key that has a default is known to be set only where it differs from that.
void refuse_overridden(const Value& config, const pbf::Scene& scene,
                       const pbf::LearnedFluid& model) {
  const pbf::Projection usual;
  const pbf::Projection& given = scene.projection;
  if (config.has("artificial_pressure"))
    refuse(config["artificial_pressure"], "which takes the place of the pair term too");
  if (config.has("density_tolerance"))
    refuse(config["density_tolerance"], "which is trained for a fixed number of iterations");
  if (given.relaxation != usual.relaxation && given.relaxation != model.relaxation)
    refuse(config["relaxation"], fmt::format("which was trained with {:g}", model.relaxation));
  if (given.softness != usual.softness) refuse(config["softness"], "which has its own");
  if (given.cohesion && !model.cohesion) refuse(config["cohesion"], "which was trained without it");
  if (!model.viscosity.empty() && scene.viscosity != usual_viscosity)
    refuse(config["viscosity"], "which has learned its own");
}

double read_spacings(const Value& config, const pbf::LearnedFluid& model) {
  const double spacings = model.radius / model.spacing;
  constexpr double rounding = 1e-5;
  if (spacings < least_kernel_radius - rounding || spacings > most_kernel_radius + rounding) {
    config["constraint"]["file"].fail(
        fmt::format("constraint.file has a kernel radius of {:g} spacings; expected {:g} to {:g}",
                    spacings, least_kernel_radius, most_kernel_radius));
  }
  if (config.has("kernel_radius") && std::abs(config["kernel_radius"].real() - spacings) > rounding)
    refuse(config["kernel_radius"], fmt::format("which was trained at {:g} spacings", spacings));
  return spacings;
}

}  // namespace

void take_constraint(const Value& config, int dimensions, PbfCase& into) {
  training::Constraint constraint = training::read_constraint_key(config);
  auto* const model = std::get_if<pbf::LearnedFluid>(&constraint);
  if (model == nullptr)
    config["constraint"]["file"].fail("constraint.file holds a rope, which kind: pbd_rope runs");
  for (std::string& warning : training::check_setting(
           config, dimensions, {model->dimensions, model->iterations, model->spacing, model->dt})) {
    into.outline.warnings.push_back(std::move(warning));
  }
  pbf::Scene& scene = into.scene;
  refuse_overridden(config, scene, *model);
  scene.dimensions = model->dimensions;
  scene.radius = scene.spacing * read_spacings(config, *model);
  if (!config.has("iterations")) scene.projection.iterations = model->iterations;
  if (!model->viscosity.empty()) scene.viscosity = 0;
  scene.learned = std::make_shared<pbf::LearnedFluid>(std::move(*model));
}

}  // namespace lissom::kinds
