#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.hpp"

namespace lissom {

/// An open file. Every failure throws a MachineError that names the file and the cause.
class File {
 public:
  enum class Mode : unsigned char { read, create, append };

  File(std::filesystem::path path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  Index size() const;
  /// Up to `count` bytes; fewer only where the file ends.
  std::string read(Index offset, Index count) const;
  void write(std::string_view bytes) const;
  /// Returns once what was written would survive a power cut.
  void sync() const;
  const std::filesystem::path& path() const { return path_; }

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A file that is written under a temporary name and appears whole or not at all.
class Draft {
 public:
  /// The temporary file lies in `scratch`, which must be on the file system of `target`.
  Draft(std::filesystem::path target, const std::filesystem::path& scratch);
  explicit Draft(const std::filesystem::path& target) : Draft(target, target.parent_path()) {}
  /// Removes the temporary file unless it was published.
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return temporary_; }
  /// Syncs the file, which must be closed, and renames it into place.
  void publish() const;

  static bool is_draft(const std::filesystem::path& path);

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

std::string read_file(const std::filesystem::path& path);

/// Replaces the file in one step, through a Draft.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes the names in a folder durable, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// The entries of a folder, sorted; none if it does not exist.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

/// Sixteen hexadecimal digits that no other call returns, on any machine.
std::string unique_name();

}  // namespace lissom
