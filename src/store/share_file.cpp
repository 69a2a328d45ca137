#include "store/share_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "store/record.hpp"

namespace lissom::store {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view extension = ".share";

/// A share is a run of records of about 1 MB, so that a part of it can be read and checked alone.
/// Stored files depend on this rule.
Index items_per_record(Index item_bytes) {
  return std::max<Index>((Index{1} << 20) / item_bytes, 1);
}

/// Appends those of items `first` to `end` that a share has. False if they are damaged or gone.
bool read_items(const fs::path& checkpoint, const SavedShare& saved, Index first, Index end,
                std::string& bytes) {
  first = std::max<Index>(first, 0);
  end = std::min(end, saved.items);
  if (first >= end) return true;
  const fs::path path = share_file(checkpoint, saved.rank);
  if (!fs::exists(path)) return false;
  const File file(path, File::Mode::read);
  const Index each = items_per_record(saved.item_bytes);
  Index offset = saved.offset + first / each * (record_head_bytes + each * saved.item_bytes);
  for (Index at = first / each * each; at < end; at += each) {
    const std::optional<std::string> record = read_record(file, offset);
    if (!record) return false;
    const Index skipped = std::max<Index>(first - at, 0);
    bytes.append(*record, skipped * saved.item_bytes, (end - at - skipped) * saved.item_bytes);
  }
  return true;
}

}  // namespace

fs::path share_file(const fs::path& checkpoint, int rank) {
  return fmt::format("{}.{}{}", checkpoint.string(), rank, extension);
}

std::optional<fs::path> checkpoint_of_share(const fs::path& file) {
  if (file.extension() != extension) return std::nullopt;
  return file.parent_path() / file.stem().stem();
}

ShareWriter::ShareWriter(const fs::path& checkpoint, int rank)
    : path_(share_file(checkpoint, rank)), rank_(rank) {}

SavedShare ShareWriter::write(const StateShare& share) {
  SavedShare saved{share.name, share.item_bytes, std::ssize(share.bytes) / share.item_bytes, rank_};
  if (saved.items == 0) return saved;
  if (!file_) file_.emplace(path_, File::Mode::create);
  saved.offset = file_->size();
  const Index each = items_per_record(share.item_bytes) * share.item_bytes;
  for (Index at = 0; at < std::ssize(share.bytes); at += each) {
    write_record(*file_, std::string_view(share.bytes).substr(at, each));
  }
  return saved;
}

void ShareWriter::sync() const {
  if (!file_) return;
  file_->sync();
  sync_folder(path_.parent_path());
}

std::optional<std::vector<StateShare>> read_shares(const fs::path& checkpoint,
                                                   const std::vector<SavedShare>& saved, int rank,
                                                   int ranks) {
  std::vector<StateShare> shares;
  for (const SavedShare& array : saved) {
    if (std::ranges::count(shares, array.name, &StateShare::name) > 0) continue;
    Index total = 0;
    for (const SavedShare& part : saved) total += part.name == array.name ? part.items : 0;
    const Index first = total * rank / ranks;
    const Index end = total * (rank + 1) / ranks;
    shares.push_back({array.name, array.item_bytes, {}});
    std::string& bytes = shares.back().bytes;
    bytes.reserve((end - first) * array.item_bytes);
    Index before = 0;
    for (const SavedShare& part : saved) {
      if (part.name != array.name) continue;
      if (!read_items(checkpoint, part, first - before, end - before, bytes)) return std::nullopt;
      before += part.items;
    }
  }
  return shares;
}

}  // namespace lissom::store
