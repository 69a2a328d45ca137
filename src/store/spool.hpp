#pragma once

// HDF5 does not survive a kill, so frames first go to a spool: a file of records that one rank
// only ever appends to. The frames of a case form a chain of blocks, each of which names the one
// before, so a case can go on in another spool and its state needs no list of them. Beside each
// spool a ledger lists the finished cases, and is written only after the spool is synced.
//
// A large field that ranks share goes in pieces instead, which say where they belong. Each rank
// keeps a chain of them in its own spool.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"
#include "store/array.hpp"
#include "store/summary.hpp"

namespace lissom::store {

/// Where a record starts.
struct Place {
  std::uint64_t spool = 0;
  Index offset = -1;

  bool exists() const { return offset >= 0; }
  static void fields(auto& self, auto& visit) { visit(self.spool, self.offset); }
};

/// Further rows of each array of a case, in the order of its ArraySpecs.
using Block = std::vector<std::string>;

/// Some rows of one frame of a field.
struct Piece {
  /// "fields/fluid/position".
  std::string path;
  Index frame = 0;
  Index first_row = 0;
  Index rows = 0;
  /// Of its values; set by the reader.
  Place place;

  static void fields(auto& self, auto& visit) {
    visit(self.path, self.frame, self.first_row, self.rows);
  }
};

/// A case as far as it has been recorded.
struct SpooledCase {
  CaseSummary summary;
  std::vector<ArraySpec> arrays;
  std::vector<ElementSet> sets;
  bool compress = false;
  Place last_block;
  /// The end of each chain of pieces, by the rank that adds to it. It is stored at the end of a
  /// record, where it may be absent.
  std::vector<Place> last_pieces;

  static void fields(auto& self, auto& visit) {
    visit(self.summary, self.arrays, self.sets, self.compress, self.last_block);
  }
};

struct LedgerEntry {
  Index number = 0;
  Place place;
  /// Of its arrays, uncompressed.
  Index bytes = 0;
  bool failed = false;

  static void fields(auto& self, auto& visit) {
    visit(self.number, self.place, self.bytes, self.failed);
  }
};

/// A new spool and its ledger, created when first written. Any thread may use it.
class SpoolWriter {
 public:
  explicit SpoolWriter(std::filesystem::path folder);

  Place append(const Place& previous, const Block& block);
  Place append(const Place& previous, const Piece& piece, std::string_view values);
  /// The case counts as done from the next commit on.
  void finish(const SpooledCase& finished);
  /// Removes files at the next commit, which makes them needless.
  void remove_on_commit(const std::vector<std::filesystem::path>& files);
  /// Makes all that was appended and finished so far durable.
  void commit();

 private:
  Place end_of_spool();
  Place append_link(std::string_view link, std::string_view bytes);

  std::filesystem::path folder_;
  std::uint64_t id_;
  std::mutex append_mutex_;
  std::optional<File> spool_;
  std::vector<LedgerEntry> finished_;
  std::vector<std::filesystem::path> needless_;
  std::mutex commit_mutex_;
  std::optional<File> ledger_;
};

/// A record that was synced has since been damaged or lost.
class DamagedSpool : public MachineError {
 public:
  using MachineError::MachineError;
};

class SpoolReader {
 public:
  explicit SpoolReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Every committed case, in no order. A case that was computed twice appears twice.
  void for_each_entry(const std::function<void(const LedgerEntry&)>& visit) const;
  SpooledCase read_case(const Place& place);
  /// From the first block of a chain to `last`.
  void for_each_block(const Place& last, const std::function<void(const Block&)>& visit);
  /// The pieces of a chain, from `last` backwards, without their values.
  std::vector<Piece> list_pieces(const Place& last);
  std::string read_values(const Piece& piece);
  /// Reads all of a case, and throws DamagedSpool if any of it is damaged.
  void verify(const Place& place);
  /// Hides a case that cannot be read from for_each_entry, so that it is computed again.
  void discard(const Place& place) const;

 private:
  /// Moves `place` past the record.
  std::string read(Place& place);

  std::filesystem::path folder_;
  std::map<std::uint64_t, File> open_;
};

}  // namespace lissom::store
