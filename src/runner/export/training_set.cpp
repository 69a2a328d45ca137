#include "runner/export/training_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "runner/folder/json.hpp"
#include "runner/log.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

std::vector<double> periods_of(const ParticleScene& scene) {
  std::vector<double> periods(scene.dimensions);
  for (Index axis = 0; axis < scene.dimensions; ++axis) {
    if (scene.periodic[axis]) periods[axis] = scene.tank->max[axis] - scene.tank->min[axis];
  }
  return periods;
}

/// The number of the case behind each trajectory.
Json case_numbers(const TrainingFolder& folder) {
  Json numbers;
  for (const TrainingSplit& split : folder.splits) {
    for (const StoredCase& stored : split.cases) numbers[split.name].push_back(stored.number);
  }
  return numbers;
}

}  // namespace

const TrainingSplit* TrainingFolder::find(const std::string& name) const {
  if (is_unsplit) return &splits.front();
  const auto found = std::ranges::find(splits, name, &TrainingSplit::name);
  return found == splits.end() ? nullptr : &*found;
}

void TrainingFolder::warn(const std::string& message) const {
  log_warning(path.empty() ? message : path.string() + ": " + message);
}

std::string write_training_set(const std::vector<TrainingFolder>& folders,
                               const TrainingWriter& writer, StagedFolder& out) {
  const auto name_of = [&](const TrainingFolder& folder, const std::string& split) {
    return folder.path / (split + writer.extension);
  };
  // Every name is claimed before the long work, and the metadata last, so that they appear last.
  std::map<fs::path, fs::path> drafts;
  const auto stage = [&](const fs::path& name) { drafts[name] = out.stage(name); };
  for (const TrainingFolder& folder : folders) {
    for (const TrainingSplit& split : folder.splits) stage(name_of(folder, split.name));
    if (!folder.is_unsplit) continue;
    for (const char* split : {"valid", "test"})
      fs::create_symlink(name_of(folder, "train"), out.stage(name_of(folder, split)));
  }
  for (const TrainingFolder& folder : folders) stage(folder.path / "metadata.json");

  Json statistics;
  std::vector<std::string> written;
  for (const TrainingFolder& folder : folders) {
    Differences differences(periods_of(folder.survey.scene));
    for (const TrainingSplit& split : folder.splits) {
      const fs::path name = name_of(folder, split.name);
      writer.write_split(drafts.at(name), split, folder.survey, differences);
      written.push_back(
          fmt::format("{} ({})", name.string(), counted(std::ssize(split.cases), "case")));
    }
    if (folder.path.empty()) statistics = differences.statistics();
    Json metadata = writer.describe(folder);
    metadata.update(statistics);
    metadata["lissom"]["cases"] = case_numbers(folder);
    File(drafts.at(folder.path / "metadata.json"), File::Mode::create).write(format_json(metadata));
  }
  out.publish();
  return join(written, ", ");
}

Json bounds_json(const Bounds& bounds) {
  Json axes = Json::array();
  for (std::size_t axis = 0; axis < bounds.min.size(); ++axis)
    axes.push_back({bounds.min[axis], bounds.max[axis]});
  return axes;
}

}  // namespace lissom::runner
