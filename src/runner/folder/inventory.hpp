#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/folder/layout.hpp"
#include "runner/folder/manifest.hpp"
#include "runner/plan/experiment.hpp"
#include "runner/plan/part.hpp"
#include "store/case_files.hpp"
#include "store/checkpoint.hpp"

namespace lissom::runner {

/// Which cases of an experiment a folder holds. Taking it writes nothing, and is safe beside a run.
class Inventory {
 public:
  Inventory(const Folder& folder, const Experiment& experiment, const Manifest& manifest);

  /// The cases of a part that are neither published nor in a ledger.
  std::vector<Index> missing(const Part& part) const;
  /// Whether any case from this number on is done.
  bool has_any_from(Index number) const;
  Index done() const { return done_count_; }
  bool is_complete() const { return done_count_ == std::ssize(done_); }
  /// Whether every file is published, and no work in progress is left.
  bool is_finished() const { return finished_; }

  const std::vector<store::Shard>& shards() const { return shards_; }
  /// Cases that are done but not yet published, in order.
  const std::vector<store::LedgerEntry>& spooled() const { return spooled_; }
  const std::set<Index>& failed() const { return failed_; }

 private:
  /// False if the case is not one of ours, or was done already.
  bool mark_done(Index number);

  Index first_;
  std::vector<bool> done_;
  Index done_count_ = 0;
  bool finished_ = false;
  std::vector<store::Shard> shards_;
  std::vector<store::LedgerEntry> spooled_;
  std::set<Index> failed_;
};

/// The two newest checkpoints of each case in `missing`, by case and newest first. Removes those of
/// `part` that nothing needs any more, and warns of damaged ones.
std::vector<store::CheckpointEntry> collect_checkpoints(const Folder& folder, const Part& part,
                                                        const std::vector<Index>& missing);

}  // namespace lissom::runner
