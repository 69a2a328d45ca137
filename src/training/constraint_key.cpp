#include "training/constraint_key.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/error.hpp"

namespace lissom::training {

config::Key constraint_key(std::string about) {
  using namespace config;
  return map("constraint", std::move(about),
             {file("file", "The trajectory.vtkhdf of a training, or the dataset.h5 of a sweep."),
              text("model", "In a sweep: the model to take, as trained with this seed.").optional(),
              integer("case", "In a sweep: the case to take.").at_least(0).optional()})
      .optional();
}

Constraint read_constraint_key(const config::Value& config) {
  const config::Value key = config["constraint"];
  try {
    return read_constraint(key["file"].file(),
                           key.has("case") ? std::optional(key["case"].integer()) : std::nullopt,
                           key.has("model") ? std::optional(key["model"].text()) : std::nullopt,
                           config["seed"].integer());
  } catch (const InputError& error) {
    key["file"].fail(error.what());
  }
}

std::vector<std::string> check_setting(const config::Value& config, int dimensions,
                                       const ConstraintSetting& trained) {
  if (dimensions != 0 && dimensions != trained.dimensions) {
    config["constraint"]["file"].fail(fmt::format(
        "constraint.file holds a model trained in {}D, but the scene is {}D; train one on {}D data",
        trained.dimensions, dimensions, dimensions));
  }
  std::vector<std::string> warnings;
  const auto compare = [&](const config::Value& map, const char* name, double known,
                           const char* unit, const char* effect) {
    if (!map.has(name) || map[name].is("auto")) return;
    const config::Value key = map[name];
    if (std::abs(key.real() / known - 1) < 0.01) return;
    warnings.push_back(fmt::format("{} is {:g}{}, but the constraint was trained at {:g}{}; {}",
                                   key.path(), key.real(), unit, known, unit, effect));
  };
  compare(config, "spacing", trained.spacing, " m",
          "it is scaled to fit, and its forces grow with the spacing");
  compare(config["time"], "dt", trained.dt, " s",
          "it acts in every step, so its forces grow as 1 / dt^2");
  compare(config, "iterations", trained.iterations, "",
          "it acts in every iteration, so its forces grow with their number");
  return warnings;
}

}  // namespace lissom::training
