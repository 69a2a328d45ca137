#include "store/dataset_index.hpp"

namespace lissom::store {

void write_dataset_index(const std::filesystem::path& path, const std::string& shard_folder,
                         const DatasetIndex& index, const FileHeader& header,
                         const std::filesystem::path& scratch) {
  publish_hdf5(path, scratch, header, [&](const h5::Handle& file) {
    for (const Shard& shard : index.shards) {
      const std::string shard_file = shard_folder + '/' + shard.file_name();
      for (Index number = shard.first; number <= shard.last; ++number) {
        h5::link_to_file(file, case_path(number), shard_file, '/' + case_path(number));
      }
    }
    h5::write(file, "index/frames", index.frames);
    h5::write(file, "index/even_frames", index.even_frames);

    const h5::Handle splits = h5::create_group(file, "splits");
    for (const auto& [name, cases] : index.splits) h5::write(splits, name, cases);

    const h5::Handle stats = h5::create_group(file, "stats");
    for (const Moments& moments : index.moments) {
      const h5::Handle field = h5::create_group(stats, moments.field);
      h5::set_number(field, "count", moments.count);
      h5::write(field, "mean", moments.mean);
      h5::write(field, "std", moments.deviation());
    }
  });
}

}  // namespace lissom::store
