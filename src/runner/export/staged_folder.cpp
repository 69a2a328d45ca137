#include "runner/export/staged_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

/// Tells an edited or replaced file by its size and its start, and a link by its target.
std::string record_line(const fs::path& folder, const fs::path& name) {
  constexpr Index sampled_bytes = 1 << 20;
  const fs::path path = folder / name;
  std::string sample;
  if (fs::is_symlink(path)) {
    sample = fs::read_symlink(path).string();
  } else if (fs::is_regular_file(path)) {
    const File file(path, File::Mode::read);
    sample = std::to_string(file.size()) + file.read(0, sampled_bytes);
  }
  return fmt::format("{:016x} {}", hash(sample), name.string());
}

void write_record(const fs::path& path, const std::set<std::string>& lines) {
  write_file(path, join({lines.begin(), lines.end()}, "\n") + '\n');
}

/// Removes a file, and the folders below `folder` that this leaves empty.
void remove_with_folders(const fs::path& folder, fs::path name) {
  fs::remove(folder / name);
  std::error_code not_empty;
  while ((name = name.parent_path()).has_filename() && !fs::is_symlink(folder / name))
    fs::remove(folder / name, not_empty);
}

}  // namespace

StagedFolder::StagedFolder(fs::path folder, const std::string& format)
    : folder_(std::move(folder)),
      record_(folder_ / (".lissom-" + format)),
      drafts_(fmt::format("{}.{}.staged", record_.string(), unique_name())),
      made_folder_(fs::create_directories(folder_)) {
  if (fs::exists(record_)) {
    const std::vector<std::string> lines = split(trim(read_file(record_)), '\n');
    earlier_.insert(lines.begin(), lines.end());
  }
  // An export that was killed left these.
  for (const fs::path& entry : list_folder(folder_)) {
    if (entry.extension() == drafts_.extension() && entry.stem().stem() == record_.filename())
      fs::remove_all(entry);
  }
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(drafts_, ignored);
  if (made_folder_) fs::remove(folder_, ignored);
}

bool StagedFolder::is_ours(const fs::path& name) const {
  return earlier_.contains(record_line(folder_, name));
}

fs::path StagedFolder::stage(const fs::path& name) {
  if (fs::exists(fs::symlink_status(folder_ / name)) && !is_ours(name)) {
    throw InputError(
        fmt::format("{} is not from an export in this format, or was changed since; move it or "
                    "choose another -o",
                    (folder_ / name).string()));
  }
  names_.push_back(name);
  fs::create_directories((drafts_ / name).parent_path());
  return drafts_ / name;
}

void StagedFolder::publish() const {
  std::set<std::string> lines;
  for (const fs::path& name : names_) {
    if (!fs::is_symlink(drafts_ / name)) File(drafts_ / name, File::Mode::append).sync();
    lines.insert(record_line(drafts_, name));
  }
  // While files of either export may be there, the record lists both.
  std::set<std::string> both = earlier_;
  both.insert(lines.begin(), lines.end());
  write_record(record_, both);
  for (const std::string& line : earlier_) {
    const fs::path name = line.substr(line.find(' ') + 1);
    const bool is_inside = name.is_relative() && std::ranges::count(name, "..") == 0;
    if (is_inside && is_ours(name)) remove_with_folders(folder_, name);
  }
  for (const fs::path& name : names_) {
    fs::create_directories((folder_ / name).parent_path());
    fs::rename(drafts_ / name, folder_ / name);
    sync_folder((folder_ / name).parent_path());
  }
  write_record(record_, lines);
}

}  // namespace lissom::runner
