#pragma once

// What one run published, as the input of another.

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "store/case_files.hpp"

namespace lissom::store {

/// Cases run on several threads and HDF5 is not thread-safe, so they hold this while they use or
/// close any handle.
std::unique_lock<std::recursive_mutex> lock_hdf5();

/// Throws an InputError for a file that Lissom did not write.
h5::Handle open_input(const std::filesystem::path& file);

/// Whether the file is a dataset.h5, which is nothing without the shards beside it.
bool is_dataset_index(const std::filesystem::path& file);

/// hash_file, which for a dataset.h5 also covers its shards.
std::string hash_input(const std::filesystem::path& file);

/// The cases of a dataset.h5. It keeps the last shard open, which following the links would not.
class ShardReader {
 public:
  explicit ShardReader(const std::filesystem::path& index);

  /// Throws an InputError if no shard has the case.
  const Shard& shard_of(Index number) const;
  h5::Handle open_case(Index number);

 private:
  std::filesystem::path folder_;
  std::vector<Shard> shards_;
  Index open_first_ = -1;
  std::optional<h5::Handle> open_;
};

}  // namespace lissom::store
