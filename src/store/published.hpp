#pragma once

// What trajectories, shards and the index of a dataset have in common.

#include <filesystem>
#include <functional>
#include <string>

#include "store/hdf5.hpp"

namespace lissom::store {

/// The attributes at the root of every HDF5 file.
struct FileHeader {
  std::string config;
  std::string version;
  std::string commit;
  std::string device;
};

/// Of HDF5 files, spools, checkpoints and the manifest.
constexpr Index format_version = 1;

/// Throws an InputError if a file is of a later format than this build knows.
void refuse_newer_format(const std::filesystem::path& path, Index version);

/// Writes a file with its header, and closes it.
void write_hdf5(const std::filesystem::path& path, const FileHeader& header,
                const std::function<void(const h5::Handle&)>& fill);

/// Writes an HDF5 file in `scratch` and, once it is whole and synced, renames it to `target`.
void publish_hdf5(const std::filesystem::path& target, const std::filesystem::path& scratch,
                  const FileHeader& header, const std::function<void(const h5::Handle&)>& fill);

/// Refuses a file of a newer format.
h5::Handle open_published(const std::filesystem::path& path);

FileHeader read_header(const h5::Handle& file);

/// "cases/000012".
std::string case_path(Index number);

}  // namespace lissom::store
