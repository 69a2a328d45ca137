#include "base/generated_files.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"

namespace lissom {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view prefix = "generated-";
constexpr std::size_t digits = 16;

/// Never replaces a file, except where a file system has no hard links and two writers meet.
void write_first(const fs::path& path, std::string_view bytes) {
  if (fs::exists(path)) return;
  fs::create_directories(path.parent_path());
  const Draft draft(path);
  {
    const File file(draft.path(), File::Mode::create);
    file.write(bytes);
    file.sync();
  }
  std::error_code error;
  fs::create_hard_link(draft.path(), path, error);
  if (error && error != std::errc::file_exists) draft.publish();
  sync_folder(path.parent_path());
}

}  // namespace

void GeneratedFiles::look_in(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  folder_ = folder;
}

void GeneratedFiles::keep_in(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  folder_ = folder;
  keeping_ = true;
  for (const auto& [name, bytes] : held_) write_first(folder / name, bytes);
  held_.clear();
}

bool GeneratedFiles::is_keeping() const {
  const std::scoped_lock lock(mutex_);
  return keeping_;
}

GeneratedFiles::Generated GeneratedFiles::get(std::string_view recipe, std::string_view extension,
                                              const std::function<std::string()>& make) {
  const std::string name = fmt::format("{}{:0{}x}{}", prefix, hash(recipe), digits, extension);
  std::unique_lock lock(mutex_);
  const fs::path path = folder_ / name;
  if (const auto held = held_.find(name); held != held_.end()) return {path, held->second};
  std::error_code unreadable;
  const bool found = !folder_.empty() && fs::exists(path, unreadable);
  lock.unlock();
  std::string bytes = found ? read_file(path) : make();
  lock.lock();
  if (!keeping_) return {path, held_.try_emplace(name, std::move(bytes)).first->second};
  if (found) return {path, std::move(bytes)};
  write_first(folder_ / name, bytes);
  return {path, read_file(folder_ / name)};
}

bool GeneratedFiles::is_generated(const fs::path& path) {
  const std::string stem = path.stem().string();
  return stem.size() == prefix.size() + digits && stem.starts_with(prefix) &&
         stem.find_first_not_of("0123456789abcdef", prefix.size()) == std::string::npos;
}

}  // namespace lissom
