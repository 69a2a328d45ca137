#include "store/as_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"

namespace lissom::store {
namespace fs = std::filesystem;
namespace {

fs::path shard_folder(const fs::path& index) {
  return fs::canonical(index).parent_path() / "shards";
}

bool is_hdf5(const fs::path& file) {
  return fs::is_regular_file(file) && File(file, File::Mode::read).read(0, 4) == "\x89HDF";
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_hdf5() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

h5::Handle open_input(const fs::path& file) {
  if (!is_hdf5(file)) throw InputError(fmt::format("{} is not an HDF5 file", file.string()));
  try {
    h5::Handle opened = h5::open_file(file);
    if (!h5::has_attribute(opened, "format_version") || !h5::has_attribute(opened, "config")) {
      throw InputError(fmt::format("{} was not written by Lissom", file.string()));
    }
    refuse_newer_format(file, h5::get_integer(opened, "format_version"));
    return opened;
  } catch (const MachineError& error) {
    throw InputError(error.what());
  }
}

bool is_dataset_index(const fs::path& file) {
  if (!is_hdf5(file)) return false;
  const auto lock = lock_hdf5();
  try {
    return h5::exists(h5::open_file(file), "index/even_frames");
  } catch (const MachineError&) {
    return false;  // Whatever reads the file says what is wrong with it.
  }
}

std::string hash_input(const fs::path& file) {
  if (!is_dataset_index(file)) return hash_file(file);
  const fs::path folder = shard_folder(file);
  std::string of_shards;
  for (const Shard& shard : list_shards(folder)) of_shards += hash_file(folder / shard.file_name());
  return fmt::format("{} and shards {:016x}", hash_file(file), hash(of_shards));
}

ShardReader::ShardReader(const fs::path& index)
    : folder_(shard_folder(index)), shards_(list_shards(folder_)) {}

const Shard& ShardReader::shard_of(Index number) const {
  const auto shard = std::ranges::lower_bound(shards_, number, {}, &Shard::last);
  if (shard != shards_.end() && shard->first <= number) return *shard;
  throw InputError(fmt::format("{} lacks the shard of case {}; a dataset.h5 needs its folder",
                               folder_.string(), number));
}

h5::Handle ShardReader::open_case(Index number) {
  const Shard& shard = shard_of(number);
  if (shard.first != open_first_) {
    open_ = open_input(folder_ / shard.file_name());
    open_first_ = shard.first;
  }
  return h5::open(open_.value(), case_path(number));
}

}  // namespace lissom::store
