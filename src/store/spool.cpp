#include "store/spool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "store/record.hpp"

namespace lissom::store {
namespace fs = std::filesystem;
namespace {

fs::path spool_path(const fs::path& folder, std::uint64_t id) {
  return folder / fmt::format("{:016x}.spool", id);
}

fs::path discard_path(const fs::path& folder, const Place& place) {
  return folder / fmt::format("{:016x}-{}.discarded", place.spool, place.offset);
}

/// A writer that is killed or still at work leaves a last record that is not whole.
void read_ledger(const fs::path& path, const std::function<void(const LedgerEntry&)>& visit) {
  const File ledger(path, File::Mode::read);
  Index offset = 0;
  while (const auto record = read_record(ledger, offset)) {
    for (const LedgerEntry& entry : decode<std::vector<LedgerEntry>>(*record)) visit(entry);
  }
}

}  // namespace

SpoolWriter::SpoolWriter(fs::path folder) : folder_(std::move(folder)), id_(hash(unique_name())) {}

Place SpoolWriter::end_of_spool() {
  if (!spool_) spool_.emplace(spool_path(folder_, id_), File::Mode::append);
  return {.spool = id_, .offset = spool_->size()};
}

Place SpoolWriter::append_link(std::string_view link, std::string_view bytes) {
  const std::scoped_lock lock(append_mutex_);
  const Place place = end_of_spool();
  write_record(*spool_, link);
  write_record(*spool_, bytes);
  return place;
}

Place SpoolWriter::append(const Place& previous, const Block& block) {
  return append_link(encode(previous), encode(block));
}

Place SpoolWriter::append(const Place& previous, const Piece& piece, std::string_view values) {
  return append_link(encode(previous) + encode(piece), values);
}

void SpoolWriter::finish(const SpooledCase& finished) {
  Index bytes = 0;
  for (const ArraySpec& array : finished.arrays) bytes += array.shape.front() * array.row_bytes();
  const std::string record = encode(finished) + encode(finished.last_pieces);
  const std::scoped_lock lock(append_mutex_);
  const Place place = end_of_spool();
  write_record(*spool_, record);
  finished_.push_back({finished.summary.number, place, bytes, finished.summary.failed});
}

void SpoolWriter::remove_on_commit(const std::vector<fs::path>& files) {
  const std::scoped_lock lock(append_mutex_);
  needless_.insert(needless_.end(), files.begin(), files.end());
}

void SpoolWriter::commit() {
  // Syncing is slow, so other threads go on appending meanwhile.
  const std::scoped_lock committing(commit_mutex_);
  std::unique_lock appending(append_mutex_);
  if (!spool_) return;
  const std::vector<LedgerEntry> finished = std::exchange(finished_, {});
  const std::vector<fs::path> needless = std::exchange(needless_, {});
  appending.unlock();

  spool_->sync();
  if (!ledger_) {
    ledger_.emplace(spool_path(folder_, id_).replace_extension(".ledger"), File::Mode::append);
    sync_folder(folder_);
  }
  if (!finished.empty()) {
    write_record(*ledger_, encode(finished));
    ledger_->sync();
  }
  for (const fs::path& file : needless) fs::remove(file);
}

void SpoolReader::for_each_entry(const std::function<void(const LedgerEntry&)>& visit) const {
  const std::vector<fs::path> files = list_folder(folder_);
  std::set<fs::path> discarded;
  std::ranges::copy_if(files, std::inserter(discarded, discarded.end()),
                       [](const fs::path& file) { return file.extension() == ".discarded"; });
  for (const fs::path& file : files) {
    if (file.extension() != ".ledger") continue;
    if (!std::ranges::binary_search(files, fs::path(file).replace_extension(".spool"))) continue;
    try {
      read_ledger(file, [&](const LedgerEntry& entry) {
        if (discarded.empty() || !discarded.contains(discard_path(folder_, entry.place))) {
          visit(entry);
        }
      });
    } catch (const MachineError&) {
      // Another run may have published the cases and cleared the folder since it was listed.
      if (fs::exists(file)) throw;
    }
  }
}

std::string SpoolReader::read(Place& place) {
  constexpr std::size_t max_open_files = 128;
  const fs::path path = spool_path(folder_, place.spool);
  if (!open_.contains(place.spool)) {
    if (!fs::exists(path)) throw DamagedSpool(fmt::format("{} is missing", path.string()));
    if (open_.size() == max_open_files) open_.clear();
    open_.try_emplace(place.spool, path, File::Mode::read);
  }
  auto record = read_record(open_.at(place.spool), place.offset);
  if (!record) {
    throw DamagedSpool(fmt::format("{} is damaged at byte {}", path.string(), place.offset));
  }
  return std::move(*record);
}

SpooledCase SpoolReader::read_case(const Place& place) {
  Place cursor = place;
  const std::string record = read(cursor);
  Decoder decoder(record);
  SpooledCase spooled;
  decoder(spooled);
  if (!decoder.done()) decoder(spooled.last_pieces);
  return spooled;
}

void SpoolReader::for_each_block(const Place& last,
                                 const std::function<void(const Block&)>& visit) {
  std::vector<Place> blocks;
  for (Place link = last; link.exists();) {
    blocks.push_back(link);
    link = decode<Place>(read(blocks.back()));
  }
  std::ranges::reverse(blocks);
  for (Place& block : blocks) visit(decode<Block>(read(block)));
}

std::vector<Piece> SpoolReader::list_pieces(const Place& last) {
  std::vector<Piece> pieces;
  for (Place link = last; link.exists();) {
    Piece& piece = pieces.emplace_back();
    piece.place = link;
    const std::string record = read(piece.place);
    Decoder decoder(record);
    decoder(link, piece);
  }
  return pieces;
}

std::string SpoolReader::read_values(const Piece& piece) {
  Place cursor = piece.place;
  return read(cursor);
}

void SpoolReader::verify(const Place& place) {
  const SpooledCase spooled = read_case(place);
  for_each_block(spooled.last_block, [](const Block&) {});
  for (const Place& last : spooled.last_pieces) {
    for (const Piece& piece : list_pieces(last)) read_values(piece);
  }
}

void SpoolReader::discard(const Place& place) const {
  write_file(discard_path(folder_, place), "");
}

}  // namespace lissom::store
