#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "store/case_files.hpp"

namespace lissom::store {

struct DatasetIndex {
  std::vector<Shard> shards;
  /// By case.
  std::vector<Index> frames;
  std::vector<Index> even_frames;
  /// The name and the cases of each split.
  std::vector<std::pair<std::string, std::vector<Index>>> splits;
  /// Over the training split.
  std::vector<Moments> moments;
};

/// Writes dataset.h5, with links into `shard_folder`, which is relative to it.
void write_dataset_index(const std::filesystem::path& path, const std::string& shard_folder,
                         const DatasetIndex& index, const FileHeader& header,
                         const std::filesystem::path& scratch);

}  // namespace lissom::store
