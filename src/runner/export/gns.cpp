#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/npz.hpp"
#include "runner/export/training_set.hpp"
#include "runner/folder/json.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

constexpr Index water_type = 5;
/// The reader takes such particles' motion from the data, and leaves them out of the loss.
constexpr Index kinematic_type = 3;

/// The number of particles in each trajectory of a split's file.
Index particles_in(const TrainingSplit& split, bool pad) {
  Index most = 0;
  for_each_case(split.cases, [&](Index number, const store::CaseReader& stored) {
    const Index count = ParticleCase(number, stored).scene().particles();
    if (!pad && most != 0 && count != most) {
      throw InputError(fmt::format(
          "case {} has {} particles and case {} has {}, but a gns file holds trajectories of one "
          "size and has no type for padding; --pad fills up with kinematic particles that touch "
          "nothing, and --format lagrangebench has such a type",
          number, count, split.cases.front().number, most));
    }
    most = std::max(most, count);
  });
  return most;
}

void check(const TrainingFolder& folder, bool pad) {
  const ParticleScene& scene = folder.survey.scene;
  if (scene.is_periodic()) {
    throw InputError(
        "the tank is periodic, and gns has no periodic axes: it would take a particle that wraps "
        "around for a fast one; use --format lagrangebench");
  }
  for (const TrainingSplit& split : folder.splits) {
    const Index bytes = particles_in(split, pad) * (4 * scene.frames * scene.dimensions + 8);
    if (bytes <= formats::NpzWriter::most_item_bytes) continue;
    throw InputError(fmt::format(
        "a trajectory takes {}, and NumPy reads at most {} as one record of a gns file; write "
        "fewer frames or use --format lagrangebench",
        format_bytes(static_cast<double>(bytes)),
        format_bytes(formats::NpzWriter::most_item_bytes)));
  }
}

/// Puts the particles from `first` on where none has a neighbour: on a wide lattice beyond the
/// rest.
void park(std::vector<float>& x, Index first, const ParticleSurvey& survey) {
  constexpr Index row_length = 1024;
  const Index dimensions = survey.scene.dimensions;
  const double gap = 4 * survey.connectivity_radius();
  for (Index i = first; i < std::ssize(x) / dimensions; ++i) {
    const std::array<Index, 3> cell{i % row_length, i / row_length, 0};
    for (Index axis = 0; axis < dimensions; ++axis) {
      x[i * dimensions + axis] =
          static_cast<float>(survey.extent.max[axis] + gap * static_cast<double>(cell[axis] + 1));
    }
  }
}

void write_split(const fs::path& path, const TrainingSplit& split, const ParticleSurvey& survey,
                 Differences& differences) {
  const Index count = particles_in(split, true);
  const Index frames = survey.scene.frames;
  const Index dimensions = survey.scene.dimensions;
  formats::NpzWriter file(
      path, "gns_data",
      fmt::format("[('position', '<f4', ({0}, {1}, {2})), ('particle_type', '<i8', ({1},))]",
                  frames, count, dimensions),
      std::ssize(split.cases));
  for_each_case(split.cases, [&](Index number, const store::CaseReader& stored) {
    const ParticleCase particles(number, stored);
    std::vector<float> x(count * dimensions);
    park(x, particles.scene().particles(), survey);
    for (Index frame = 0; frame < frames; ++frame) {
      std::ranges::transform(particles.positions(frame), x.begin(),
                             [](double value) { return static_cast<float>(value); });
      file.write<float>(x);
      differences.add(frame, std::span(x).first(particles.scene().fluid * dimensions));
    }
    std::vector<Index> types(particles.scene().fluid, water_type);
    types.resize(count, kinematic_type);
    file.write<Index>(types);
  });
  file.finish();
}

/// The reader tells each particle how near the bounds are, up to the connectivity radius. So they
/// are the tank's faces, or without a still tank lie where no particle senses them.
Bounds bounds_of(const ParticleSurvey& survey) {
  if (survey.tanks) return *survey.tanks;
  Bounds bounds = survey.extent;
  for (double& low : bounds.min) low -= survey.connectivity_radius();
  for (double& high : bounds.max) high += survey.connectivity_radius();
  return bounds;
}

Json describe(const TrainingFolder& folder) {
  const ParticleSurvey& survey = folder.survey;
  return {{"bounds", bounds_json(bounds_of(survey))},
          {"sequence_length", survey.scene.frames},
          {"default_connectivity_radius", survey.connectivity_radius()},
          {"dim", survey.scene.dimensions},
          {"dt", tidy(survey.scene.interval)}};
}

}  // namespace

std::string export_gns(const Folder& run, std::optional<Index> only_case, const fs::path& out,
                       bool pad) {
  const std::vector<TrainingFolder> folders =
      plan_training_set(run, only_case, [&](const TrainingFolder& folder) { check(folder, pad); });
  for (const TrainingFolder& folder : folders) {
    if (folder.survey.tanks && !folder.survey.same_tank)
      folder.warn("the tanks differ, so bounds surrounds them all; wall particles mark each one");
    if (!folder.survey.same_forces)
      folder.warn("the forces differ between cases, and a gns network is not told of them");
  }
  StagedFolder staged(out, "gns");
  return write_training_set(
      folders, {.extension = ".npz", .write_split = write_split, .describe = describe}, staged);
}

}  // namespace lissom::runner
