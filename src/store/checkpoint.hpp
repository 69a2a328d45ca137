#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "store/share_file.hpp"
#include "store/spool.hpp"

namespace lissom::store {

struct StateArray {
  std::string name;
  std::string bytes;

  static void fields(auto& self, auto& visit) { visit(self.name, self.bytes); }
};

/// All that an unfinished case needs to go on, on any rank and in any batch.
struct SavedCase {
  Index step = 0;
  SpooledCase recorded;
  std::vector<StateArray> state;
  std::vector<SavedShare> shares;

  /// A stored record may end after `state`.
  static void fields(auto& self, auto& visit) {
    visit(self.step, self.recorded, self.state, self.recorded.last_pieces, self.shares);
  }
};

/// Where one saved case lies.
struct CheckpointEntry {
  Index number = 0;
  Index step = 0;
  /// Its name in the folder of checkpoints.
  std::string file;
  Index offset = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.number, self.step, self.file, self.offset);
  }
};

/// A file name that no other checkpoint has.
std::string new_checkpoint_name(Index first_case, Index step);

/// Writes the cases of one job as a file that appears whole or not at all.
void write_checkpoint(const std::filesystem::path& path, const std::vector<SavedCase>& cases);

/// The first case in a checkpoint, from its name. Nothing if the file is no checkpoint.
std::optional<Index> first_case_of_checkpoint(const std::filesystem::path& file);

/// What a checkpoint holds, without reading the states. Nothing if that list is damaged.
std::optional<std::vector<CheckpointEntry>> list_checkpoint(const std::filesystem::path& file);

/// Nothing if it is damaged or gone.
std::optional<SavedCase> read_checkpoint(const std::filesystem::path& folder,
                                         const CheckpointEntry& entry);

}  // namespace lissom::store
