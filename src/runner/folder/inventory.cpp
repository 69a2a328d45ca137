#include "runner/folder/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "runner/log.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;

Inventory::Inventory(const Folder& folder, const Experiment& experiment, const Manifest& manifest)
    : first_(experiment.first_case()),
      done_(experiment.case_count()),
      failed_(manifest.failed.begin(), manifest.failed.end()) {
  // Cases move from spools to published files, so looking in this order misses none.
  store::SpoolReader(folder.spools()).for_each_entry([&](const store::LedgerEntry& entry) {
    spooled_.push_back(entry);
    if (entry.failed) failed_.insert(entry.number);
  });
  if (experiment.is_dataset()) shards_ = store::list_shards(folder.shards());
  for (const store::Shard& shard : shards_) {
    for (Index number = shard.first; number <= std::min(shard.last, experiment.end_case());
         ++number) {
      mark_done(number);
    }
  }
  if (!experiment.is_dataset() && fs::exists(folder.trajectory())) mark_done(first_);
  finished_ = is_complete() && !fs::exists(folder.unfinished()) && fs::exists(folder.results()) &&
              (!experiment.is_dataset() || fs::exists(folder.dataset()));

  std::ranges::sort(spooled_, {}, &store::LedgerEntry::number);
  std::erase_if(spooled_,
                [&](const store::LedgerEntry& entry) { return !mark_done(entry.number); });
}

bool Inventory::mark_done(Index number) {
  const Index at = number - first_;
  if (at < 0 || at >= std::ssize(done_) || done_[at]) return false;
  done_[at] = true;
  ++done_count_;
  return true;
}

bool Inventory::has_any_from(Index number) const {
  const Index at = std::clamp<Index>(number - first_, 0, std::ssize(done_));
  return std::find(done_.begin() + at, done_.end(), true) != done_.end();
}

std::vector<Index> Inventory::missing(const Part& part) const {
  std::vector<Index> numbers;
  for (Index at = 0; at < std::ssize(done_); ++at) {
    if (!done_[at] && part.owns(first_ + at)) numbers.push_back(first_ + at);
  }
  return numbers;
}

std::vector<store::CheckpointEntry> collect_checkpoints(const Folder& folder, const Part& part,
                                                        const std::vector<Index>& missing) {
  using Entry = store::CheckpointEntry;
  std::vector<Entry> entries;
  std::set<std::string> removable;
  for (const fs::path& file : list_folder(folder.checkpoints())) {
    const std::optional<Index> first_case = store::first_case_of_checkpoint(file);
    if (!first_case) continue;
    const auto listed = store::list_checkpoint(file);
    if (!listed) {
      if (!part.owns(*first_case)) continue;
      log_warning(
          fmt::format("checkpoint {} is damaged; falling back to the one before", file.string()));
      fs::remove(file);
      continue;
    }
    if (std::ranges::all_of(*listed, [&](const Entry& entry) { return part.owns(entry.number); })) {
      removable.insert(file.filename().string());
    }
    std::ranges::copy_if(*listed, std::back_inserter(entries), [&](const Entry& entry) {
      return std::ranges::binary_search(missing, entry.number);
    });
  }
  std::ranges::sort(entries, {}, [](const Entry& e) { return std::tuple(e.number, -e.step); });

  std::vector<Entry> kept;
  for (const Entry& entry : entries) {
    if (kept.size() >= 2 && kept[kept.size() - 2].number == entry.number) continue;
    kept.push_back(entry);
    removable.erase(entry.file);
  }
  for (const std::string& name : removable) fs::remove(folder.checkpoints() / name);
  for (const fs::path& file : list_folder(folder.checkpoints())) {
    const std::optional<fs::path> checkpoint = store::checkpoint_of_share(file);
    if (!checkpoint || fs::exists(*checkpoint)) continue;
    const std::optional<Index> first_case = store::first_case_of_checkpoint(*checkpoint);
    if (first_case && part.owns(*first_case)) fs::remove(file);
  }
  return kept;
}

}  // namespace lissom::runner
