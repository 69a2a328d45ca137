#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/export/training_set.hpp"
#include "runner/folder/manifest.hpp"
#include "runner/log.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace h5 = store::h5;
namespace {

using Check = std::function<void(const TrainingFolder&)>;

constexpr std::array standard_names{"train", "valid", "test"};

bool is_standard(const TrainingSplit& split) {
  return std::ranges::count(standard_names, split.name) > 0;
}

/// The splits of a dataset that have cases, by their own names. `cases` are in order.
std::vector<TrainingSplit> stored_splits(const Folder& run, const std::vector<StoredCase>& cases) {
  const h5::Handle index = store::open_published(run.dataset());
  std::vector<TrainingSplit> splits;
  for (const std::string& name : h5::members(index, "splits")) {
    TrainingSplit split{.name = name, .cases = {}};
    for (const Index number : h5::read<Index>(h5::open(index, "splits/" + name))) {
      const auto found = std::ranges::lower_bound(cases, number, {}, &StoredCase::number);
      if (found == cases.end() || found->number != number) {
        throw InputError(fmt::format("{} lacks the shard of case {}; run it again to restore that",
                                     run.root.string(), number));
      }
      split.cases.push_back(*found);
    }
    if (!split.cases.empty()) splits.push_back(std::move(split));
  }
  if (const Index left_out = std::ssize(read_manifest(run).failed); left_out > 0) {
    log_warning(
        fmt::format("left out {} of {}", counted(left_out, "failed case"), run.root.string()));
  }
  return splits;
}

void adopt_other_names_of_valid(std::vector<TrainingSplit>& splits) {
  for (const char* name : {"valid", "validation", "val"}) {
    const auto found = std::ranges::find(splits, name, &TrainingSplit::name);
    if (found == splits.end()) continue;
    found->name = "valid";
    return;
  }
}

TrainingFolder main_folder(const std::vector<TrainingSplit>& splits,
                           const std::vector<StoredCase>& cases, const Check& check) {
  TrainingFolder folder;
  for (const char* name : standard_names) {
    const auto found = std::ranges::find(splits, name, &TrainingSplit::name);
    if (found != splits.end()) folder.splits.push_back(*found);
  }
  folder.is_unsplit = folder.splits.empty();
  if (folder.is_unsplit) folder.splits.push_back({"train", cases});

  std::vector<StoredCase> members;
  for (const TrainingSplit& split : folder.splits)
    members.insert(members.end(), split.cases.begin(), split.cases.end());
  std::ranges::sort(members, {}, &StoredCase::number);
  folder.survey = survey_particles(members);
  check(folder);

  if (folder.is_unsplit)
    folder.warn("there are no splits, so valid and test are links to train; nothing is held out");
  for (const char* name : standard_names) {
    if (folder.find(name) != nullptr) continue;
    folder.warn(fmt::format(
        "the split {} has no cases, so it has no file; a training script may ask for one", name));
  }
  return folder;
}

void add_test_set(std::vector<TrainingFolder>& folders, const std::string& name,
                  const std::function<std::vector<StoredCase>()>& cases, const Check& check) {
  TrainingFolder folder;
  folder.path = fs::path(Folder::extras_name) / name;
  try {
    if (std::ranges::count(folders, folder.path, &TrainingFolder::path) > 0)
      throw InputError("a split and an extra split share that name");
    folder.splits.push_back({"test", cases()});
    folder.survey = survey_particles(folder.splits.front().cases);
    require_same_scales(folder.survey, folders.front().survey);
    check(folder);
    folders.push_back(std::move(folder));
  } catch (const InputError& error) {
    log_warning(fmt::format("left out the split {}: {}", name, error.what()));
  }
}

}  // namespace

std::vector<TrainingFolder> plan_training_set(const Folder& run, std::optional<Index> only_case,
                                              const Check& check) {
  const std::vector<StoredCase> cases = find_cases(run, only_case);
  if (only_case || !fs::exists(run.dataset())) return {main_folder({}, cases, check)};

  std::vector<TrainingSplit> splits = stored_splits(run, cases);
  adopt_other_names_of_valid(splits);
  std::vector<TrainingFolder> folders{main_folder(splits, cases, check)};
  for (const TrainingSplit& split : splits) {
    if (!is_standard(split) && !folders.front().is_unsplit)
      add_test_set(folders, split.name, [&] { return split.cases; }, check);
  }
  for (const std::string& child : read_manifest(run).children) {
    const Folder extra{run.root / child};
    const auto its_cases = [&] {
      const std::vector<TrainingSplit> own = stored_splits(extra, find_cases(extra, {}));
      if (own.empty()) throw InputError("none of its cases is finished");
      return own.front().cases;
    };
    add_test_set(folders, extra.root.filename().string(), its_cases, check);
  }
  return folders;
}

}  // namespace lissom::runner
