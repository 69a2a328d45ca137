#pragma once

// The files that hold cases: a trajectory, or the shards of a dataset.

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "store/published.hpp"
#include "store/spool.hpp"

namespace lissom::store {

/// What packing spooled cases into a file needs.
struct Packing {
  SpoolReader& spools;
  FileHeader header;
  /// For the file while it is written.
  std::filesystem::path scratch;
  /// Called before each case and block; it may throw to give the file up.
  std::function<void()> interrupt;
};

void write_trajectory(const std::filesystem::path& path, const LedgerEntry& entry,
                      const Packing& packing);

// Several ranks write a trajectory in two steps, of which only the first changes its structure.

/// Whether that is possible and of use. It is not with compression, where the place of a chunk
/// depends on its content.
bool can_fill_together(const SpooledCase& spooled, const Communicator& ranks);
/// Writes all of a trajectory but the pieces of its shared fields.
void lay_out_trajectory(const std::filesystem::path& path, const SpooledCase& spooled,
                        const Packing& packing);
/// Collective. Each rank adds and syncs a share of the pieces, through parallel HDF5. One that
/// fails closes the file with the others before it throws.
void fill_trajectory(const std::filesystem::path& path, const SpooledCase& spooled,
                     const Packing& packing, const Communicator& ranks);

/// A file of the cases `first` to `last`, both included, named after them.
struct Shard {
  Index first = 0;
  Index last = 0;

  std::string file_name() const;
};

/// In the order of their cases.
std::vector<Shard> list_shards(const std::filesystem::path& folder);

/// The entries are of consecutive cases.
void write_shard(const std::filesystem::path& folder, std::span<const LedgerEntry> entries,
                 const Packing& packing);

/// The summaries of the cases in a trajectory or a shard, in order.
void for_each_summary(const std::filesystem::path& file,
                      const std::function<void(const CaseSummary&)>& visit);

/// Writes the case at `group` of a published file as a trajectory.
void copy_as_trajectory(const std::filesystem::path& from, const std::string& group,
                        const std::filesystem::path& to);

}  // namespace lissom::store
