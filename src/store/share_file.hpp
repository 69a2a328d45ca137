#pragma once

// The part of a case's state that ranks share out. Each writes its records to a file beside the
// checkpoint, and syncs it before the checkpoint is written, so a file without one is litter.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace lissom::store {

/// One rank's items of a shared array.
struct StateShare {
  std::string name;
  Index item_bytes = 1;
  std::string bytes;
};

/// Where a StateShare lies.
struct SavedShare {
  std::string name;
  Index item_bytes = 1;
  Index items = 0;
  /// Whose file holds it.
  int rank = 0;
  Index offset = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.item_bytes, self.items, self.rank, self.offset);
  }
};

std::filesystem::path share_file(const std::filesystem::path& checkpoint, int rank);

/// The checkpoint that a share file belongs to. Nothing for any other file.
std::optional<std::filesystem::path> checkpoint_of_share(const std::filesystem::path& file);

/// One rank's file of a checkpoint, created with its first item.
class ShareWriter {
 public:
  ShareWriter(const std::filesystem::path& checkpoint, int rank);

  SavedShare write(const StateShare& share);
  void sync() const;

 private:
  std::filesystem::path path_;
  int rank_;
  std::optional<File> file_;
};

/// An even share of each array, however many ranks saved them. Nothing if what it reads is damaged
/// or gone.
std::optional<std::vector<StateShare>> read_shares(const std::filesystem::path& checkpoint,
                                                   const std::vector<SavedShare>& saved, int rank,
                                                   int ranks);

}  // namespace lissom::store
