#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/file.hpp"
#include "runner/export/training_set.hpp"
#include "runner/folder/json.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace h5 = store::h5;
namespace {

constexpr Index fluid_type = 0;
constexpr Index wall_type = 1;
constexpr Index moving_wall_type = 2;
constexpr Index padding_type = -1;

/// The reader's cell lists and its wrapping take the box to start at zero and to hold every
/// particle. If one axis is periodic it wraps them all, so the others get a margin across which no
/// particle finds a neighbour.
struct Box {
  explicit Box(const ParticleSurvey& survey) : periodic(survey.scene.periodic) {
    const double margin = survey.connectivity_radius();
    Bounds all = survey.extent;
    if (survey.tanks) all.include(*survey.tanks);
    for (std::size_t axis = 0; axis < periodic.size(); ++axis) {
      origin.push_back(periodic[axis] ? survey.scene.tank->min[axis] : all.min[axis] - margin);
      const double end = periodic[axis] ? survey.scene.tank->max[axis] : all.max[axis] + margin;
      size.push_back(end - origin.back());
    }
  }

  float place(double coordinate, std::size_t axis) const {
    const double x = coordinate - origin[axis];
    if (!periodic[axis]) return static_cast<float>(x);
    const auto wrapped = static_cast<float>(x - size[axis] * std::floor(x / size[axis]));
    // Rounding may reach the far face, which is the near one.
    return wrapped < static_cast<float>(size[axis]) ? std::max(wrapped, 0.0F) : 0.0F;
  }

  std::vector<bool> periodic;
  std::vector<double> origin;
  std::vector<double> size;
};

/// Padding comes last and lies at zero, as the reader's own does.
void write_trajectory(const h5::Handle& group, const ParticleCase& particles,
                      const ParticleSurvey& survey, Differences& differences) {
  const ParticleScene& scene = particles.scene();
  const Index dimensions = scene.dimensions;
  h5::set_number(group, "case", particles.number());
  h5::set_numbers(group, "gravity", store::Scalar::float64, {dimensions},
                  scene.forces.gravity.data());
  std::vector<Index> types(scene.fluid, fluid_type);
  types.insert(types.end(), scene.walls, wall_type);
  types.insert(types.end(), scene.moving_walls, moving_wall_type);
  types.resize(survey.most_particles, padding_type);
  h5::write(group, "particle_type", types);

  const Box box(survey);
  h5::Handle dataset = h5::create_dataset(group, "position", store::Scalar::float32,
                                          {scene.frames, survey.most_particles, dimensions}, true);
  std::vector<float> placed(survey.most_particles * dimensions);
  for (Index frame = 0; frame < scene.frames; ++frame) {
    const std::vector<double> x = particles.positions(frame);
    for (Index axis = 0; axis < dimensions; ++axis) {
      for (Index i = axis; i < std::ssize(x); i += dimensions) placed[i] = box.place(x[i], axis);
    }
    h5::write_rows(dataset, store::Scalar::float32, frame, 1, placed.data());
    differences.add(frame, std::span(placed).first(scene.fluid * dimensions));
  }
  dataset.close();
}

void write_split(const fs::path& path, const TrainingSplit& split, const ParticleSurvey& survey,
                 Differences& differences) {
  try {
    h5::Handle file = h5::create_file(path);
    Index written = 0;
    for_each_case(split.cases, [&](Index number, const store::CaseReader& stored) {
      write_trajectory(h5::create_group(file, fmt::format("{:05}", written++)),
                       ParticleCase(number, stored), survey, differences);
    });
    file.close();
  } catch (const MachineError& error) {
    throw MachineError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
}

Json describe(const TrainingFolder& folder, const TrainingFolder& main) {
  const ParticleSurvey& survey = folder.survey;
  const ParticleScene& scene = survey.scene;
  const Box box(survey);
  // The reader uses only the product of dt and write_every.
  const Index write_every = survey.same_step ? scene.steps_per_frame : 1;
  const auto count = [](const TrainingSplit* split) {
    return split == nullptr ? 0 : std::ssize(split->cases);
  };
  return {{"case", "LISSOM"},
          {"solver", "Lissom"},
          {"dim", scene.dimensions},
          {"dx", scene.spacing},
          {"dt", tidy(scene.interval / static_cast<double>(write_every))},
          {"write_every", write_every},
          {"t_end", tidy(scene.interval * static_cast<double>(scene.frames - 1))},
          {"viscosity", survey.same_viscosity ? Json(scene.viscosity) : Json()},
          {"sequence_length_train", main.survey.scene.frames},
          {"sequence_length_test", scene.frames},
          {"num_trajs_train", count(main.find("train"))},
          {"num_trajs_test", count(folder.find("test"))},
          {"num_particles_max", std::max(survey.most_particles, main.survey.most_particles)},
          {"periodic_boundary_conditions", scene.periodic},
          {"bounds", bounds_json({std::vector<double>(scene.dimensions), box.size})},
          {"default_connectivity_radius", survey.connectivity_radius()},
          {"lissom", {{"origin", box.origin}}}};
}

std::string force_module(const ParticleSurvey& survey) {
  const auto array = [](const std::vector<double>& values) {
    return fmt::format("jnp.array({}, dtype=position.dtype)", values);
  };
  const Forces& forces = survey.scene.forces;
  std::string text = R"(import jax.numpy as jnp


def force_fn(position):
    """The external acceleration [m/s^2] at one position."""
)";
  text += fmt::format("    gravity = {}\n", array(forces.gravity));
  if (forces.center.empty()) return text + "    return gravity\n";
  std::vector<double> center = forces.center;
  std::ranges::transform(center, Box(survey).origin, center.begin(), std::minus());
  return text + fmt::format(
                    "    r = position - {}\n"
                    "    distance = jnp.sqrt(jnp.dot(r, r) + {} ** 2)\n"
                    "    return gravity - {} * r / jnp.where(distance > 0, distance, 1)\n",
                    array(center), forces.softening, forces.strength);
}

/// A network takes the force as an input, so a test set has it only if the training set does.
void write_force(const TrainingFolder& folder, const TrainingFolder& main, StagedFolder& out) {
  if (!folder.survey.same_forces) {
    folder.warn(
        "the forces differ between cases, and force.py holds one for all, so there is none");
  } else if (main.survey.same_forces) {
    File(out.stage(folder.path / "force.py"), File::Mode::create)
        .write(force_module(folder.survey));
  }
}

}  // namespace

std::string export_lagrangebench(const Folder& run, std::optional<Index> only_case,
                                 const fs::path& out) {
  const std::vector<TrainingFolder> folders =
      plan_training_set(run, only_case, [](const TrainingFolder&) {});
  const TrainingFolder& main = folders.front();
  StagedFolder staged(out, "lagrangebench");
  for (const TrainingFolder& folder : folders) {
    write_force(folder, main, staged);
    if (!folder.survey.same_particles) {
      folder.warn(fmt::format(
          "trajectories are padded to {} particles; give LagrangeBench neighbors.backend=matscipy, "
          "since its other neighbour lists take padding for particles",
          folder.survey.most_particles));
    }
    // The reader's script opens all three splits, even to evaluate.
    for (const std::string split : {"train", "valid"}) {
      if (folder.path.empty() || main.find(split) == nullptr) continue;
      fs::create_symlink("../../" + split + ".h5", staged.stage(folder.path / (split + ".h5")));
    }
  }
  return write_training_set(
      folders,
      {.extension = ".h5",
       .write_split = write_split,
       .describe = [&](const TrainingFolder& folder) { return describe(folder, main); }},
      staged);
}

}  // namespace lissom::runner
