#pragma once

// What the formats of LagrangeBench and gns share: a folder of train, valid and test files, which
// one metadata.json describes.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "runner/export/differences.hpp"
#include "runner/export/particle_survey.hpp"
#include "runner/export/staged_folder.hpp"

namespace lissom::runner {

struct TrainingSplit {
  /// "train", "valid" or "test".
  std::string name;
  std::vector<StoredCase> cases;
};

/// A folder that a reader can be pointed at.
struct TrainingFolder {
  /// Within the export: empty for the main folder, or "extra/NAME" for a further test set.
  std::filesystem::path path;
  /// None is empty.
  std::vector<TrainingSplit> splits;
  /// The run has no splits, so its one split stands for all three.
  bool is_unsplit = false;
  ParticleSurvey survey;

  /// The cases behind the file of that name, or null.
  const TrainingSplit* find(const std::string& name) const;
  /// Logs a warning, saying which folder it concerns.
  void warn(const std::string& message) const;
};

/// The main folder, and then one for each further split. `check` throws an InputError for what its
/// format cannot hold; a further split is then left out, with a warning.
std::vector<TrainingFolder> plan_training_set(
    const Folder& run, std::optional<Index> only_case,
    const std::function<void(const TrainingFolder&)>& check);

/// What differs between the formats.
struct TrainingWriter {
  std::string extension;
  /// Also gives each frame's fluid, as it was written, to `differences`.
  std::function<void(const std::filesystem::path&, const TrainingSplit&, const ParticleSurvey&,
                     Differences& differences)>
      write_split;
  /// The keys of metadata.json, but for the statistics.
  std::function<nlohmann::ordered_json(const TrainingFolder&)> describe;
};

/// Writes the splits and the metadata of each folder, with the statistics of the first in all, and
/// publishes `out`. Returns what it wrote, in words.
std::string write_training_set(const std::vector<TrainingFolder>& folders,
                               const TrainingWriter& writer, StagedFolder& out);

/// [[min, max], …], as both formats write it.
nlohmann::ordered_json bounds_json(const Bounds& bounds);

}  // namespace lissom::runner
