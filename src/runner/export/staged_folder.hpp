#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace lissom::runner {

/// The files of an export, which take their names only when all of them are whole. A hidden record
/// lists what each export wrote, so that the next replaces those files and no others.
class StagedFolder {
 public:
  StagedFolder(std::filesystem::path folder, const std::string& format);
  /// Removes what was not published.
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  /// Where to write the file that becomes `name`, a relative path. Refuses a name that holds
  /// anything but the unchanged file of an earlier export.
  std::filesystem::path stage(const std::filesystem::path& name);
  /// Removes the earlier export, and renames the files in the order in which they were staged.
  void publish() const;

 private:
  bool is_ours(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  std::filesystem::path record_;
  std::filesystem::path drafts_;
  /// Lines of the record: a fingerprint, a space and a name.
  std::set<std::string> earlier_;
  std::vector<std::filesystem::path> names_;
  bool made_folder_ = false;
};

}  // namespace lissom::runner
