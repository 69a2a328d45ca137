#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

#include "base/error.hpp"

namespace lissom {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view draft_extension = ".lissom-draft";

int open_flags(File::Mode mode) {
  if (mode == File::Mode::read) return O_RDONLY | O_CLOEXEC;
  return O_WRONLY | O_CREAT | O_CLOEXEC | (mode == File::Mode::create ? O_TRUNC : O_APPEND);
}

}  // namespace

File::File(fs::path path, Mode mode)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), open_flags(mode), 0666)) {
  if (descriptor_ < 0) fail(mode == Mode::read ? "open" : "create");
}

File::~File() { ::close(descriptor_); }

void File::fail(std::string_view action) const {
  const std::string cause = std::generic_category().message(errno);
  throw MachineError(fmt::format("cannot {} {}: {}", action, path_.string(), cause));
}

Index File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

std::string File::read(Index offset, Index count) const {
  std::string bytes(count, '\0');
  Index done = 0;
  while (done < count) {
    const Index got = ::pread(descriptor_, bytes.data() + done, count - done, offset + done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read");
    done += std::max<Index>(got, 0);
  }
  bytes.resize(done);
  return bytes;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const Index written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write");
    bytes.remove_prefix(std::max<Index>(written, 0));
  }
}

void File::sync() const {
  // EINVAL: this file system has nothing to sync, as some say of folders.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

Draft::Draft(fs::path target, const fs::path& scratch)
    : target_(std::move(target)),
      temporary_(scratch / fmt::format(".{}.{}{}", target_.filename().string(), unique_name(),
                                       draft_extension)) {}

Draft::~Draft() {
  std::error_code already_published;
  fs::remove(temporary_, already_published);
}

void Draft::publish() const {
  File(temporary_, File::Mode::append).sync();
  fs::rename(temporary_, target_);
  sync_folder(target_.parent_path());
}

bool Draft::is_draft(const fs::path& path) { return path.extension() == draft_extension; }

std::string read_file(const fs::path& path) {
  const File file(path, File::Mode::read);
  return file.read(0, file.size());
}

void write_file(const fs::path& path, std::string_view bytes) {
  const Draft draft(path);
  File(draft.path(), File::Mode::create).write(bytes);
  draft.publish();
}

void sync_folder(const fs::path& folder) {
  File(folder.empty() ? "." : folder, File::Mode::read).sync();
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    throw MachineError(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  }
  std::vector<fs::path> paths(begin(entries), end(entries));
  std::ranges::sort(paths);
  return paths;
}

std::string unique_name() {
  std::random_device entropy("/dev/urandom");
  return fmt::format("{:08x}{:08x}", entropy(), entropy());
}

}  // namespace lissom
