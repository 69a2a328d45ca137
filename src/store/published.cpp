#include "store/published.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "store/spool.hpp"

namespace lissom::store {

void write_hdf5(const std::filesystem::path& path, const FileHeader& header,
                const std::function<void(const h5::Handle&)>& fill) {
  h5::Handle file = h5::create_file(path);
  h5::set_number(file, "format_version", format_version);
  h5::set_text(file, "config", header.config);
  h5::set_text(file, "version", header.version);
  h5::set_text(file, "commit", header.commit);
  h5::set_text(file, "device", header.device);
  fill(file);
  file.close();
}

void publish_hdf5(const std::filesystem::path& target, const std::filesystem::path& scratch,
                  const FileHeader& header, const std::function<void(const h5::Handle&)>& fill) {
  const Draft draft(target, scratch);
  try {
    write_hdf5(draft.path(), header, fill);
  } catch (const DamagedSpool&) {
    throw;
  } catch (const MachineError& error) {
    throw MachineError(fmt::format("cannot write {}: {}", target.string(), error.what()));
  }
  draft.publish();
}

h5::Handle open_published(const std::filesystem::path& path) {
  h5::Handle file = h5::open_file(path);
  refuse_newer_format(path, h5::get_integer(file, "format_version"));
  return file;
}

FileHeader read_header(const h5::Handle& file) {
  return {.config = h5::get_text(file, "config"),
          .version = h5::get_text(file, "version"),
          .commit = h5::get_text(file, "commit"),
          .device = h5::get_text(file, "device")};
}

std::string case_path(Index number) { return fmt::format("cases/{:06}", number); }

void refuse_newer_format(const std::filesystem::path& path, Index version) {
  if (version <= format_version) return;
  throw InputError(
      fmt::format("{} has format version {}; this Lissom reads up to {}, so upgrade it",
                  path.string(), version, format_version));
}

}  // namespace lissom::store
