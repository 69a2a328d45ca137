#include "runner/folder/lease.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <optional>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

constexpr double heartbeat_seconds = 2;
constexpr double dead_after_seconds = 20;

/// All about a lease is in the name of its empty file, so it is never seen half written:
/// purpose.part.parts.cases.table.process.start.unique.host
struct Holder {
  LeaseScope scope;
  std::string table;
  Index process = 0;
  std::string start;
  std::string host;

  static std::string own_table() {
    const std::string id = process_table_id();
    return id.empty() ? unique_name() : fmt::format("{:016x}", hash(id));
  }

  static std::string own_name(const LeaseScope& scope) {
    return fmt::format("{}.{}.{}.{}.{}.{}.{}.{}.{}", scope.purpose, scope.part.index,
                       scope.part.count, scope.cases, own_table(), ::getpid(),
                       process_start(::getpid()), unique_name(), split(host_name(), '.').front());
  }

  static std::optional<Holder> of(const fs::path& file) {
    const std::vector<std::string> words = split(file.filename().string(), '.');
    const auto number = [&](std::size_t i) { return std::strtoll(words[i].c_str(), nullptr, 10); };
    if (words.size() != 9 || number(2) < 1) return std::nullopt;
    return Holder{
        {words[0], {number(1), number(2)}, number(3)}, words[4], number(5), words[6], words[8]};
  }

  bool is_local() const { return table == own_table(); }
  bool lives_here() const {
    // Another user's process may be hidden from /proc, but a signal of 0 still finds it.
    const bool foreign = ::kill(static_cast<pid_t>(process), 0) != 0 && errno == EPERM;
    return foreign || process_start(process) == start;
  }
  std::string text() const {
    const std::string part = scope.part.count > 1 ? ", part " + scope.part.text() : "";
    return fmt::format("process {} on {}{}", process, host, part);
  }
};

/// In seconds of the file server's clock. Opening the file makes NFS ask the server.
std::optional<double> touched_at(const fs::path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  const bool known = descriptor >= 0 && ::fstat(descriptor, &status) == 0;
  if (descriptor >= 0) ::close(descriptor);
  if (!known) return std::nullopt;
  return static_cast<double>(status.st_mtim.tv_sec) +
         1e-9 * static_cast<double>(status.st_mtim.tv_nsec);
}

/// Watches a remote holder's file until it is touched, or is too old by the clock of our own.
bool is_touched(const fs::path& file, const fs::path& own, bool watch) {
  const std::optional<double> first = touched_at(file);
  if (!first) return false;
  const double age = std::max(touched_at(own).value_or(*first) - *first, 0.0);
  for (const Stopwatch clock; age + clock.seconds() < dead_after_seconds; sleep_seconds(0.05)) {
    if (!watch) return true;
    if (const auto now = touched_at(file); now != first) return now.has_value();
  }
  return false;
}

bool are_rivals(const LeaseScope& a, const LeaseScope& b) {
  return a.purpose == b.purpose && (a.part.overlaps(b.part) || a.cases != b.cases);
}

/// Clears dead rivals away and returns a live one. Where waiting is the point, a remote rival that
/// was touched lately counts as alive unwatched, so that a crowd of takers does not watch itself.
std::optional<Holder> find_rival(const fs::path& own, const LeaseScope& scope, bool watch) {
  for (const fs::path& file : list_folder(own.parent_path())) {
    std::optional<Holder> holder = Holder::of(file);
    if (file == own || !holder || !are_rivals(holder->scope, scope)) continue;
    if (holder->is_local() ? holder->lives_here() : is_touched(file, own, watch)) return holder;
    fs::remove(file);
  }
  return std::nullopt;
}

/// The last holder to leave removes the folder, which may happen between our two steps.
void create(const fs::path& file) {
  for (int attempt = 0;; ++attempt) {
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    try {
      const File created(file, File::Mode::create);
      return;
    } catch (const MachineError&) {
      if (attempt < 20) continue;
      if (!error) throw;
      throw MachineError(fmt::format("cannot write in {}: {}",
                                     file.parent_path().parent_path().string(), error.message()));
    }
  }
}

void release(const fs::path& file) {
  ::unlink(file.c_str());
  ::rmdir(file.parent_path().c_str());
}

}  // namespace

Lease::Lease(const Folder& folder, const LeaseScope& scope, double patience)
    : path_(folder.locks() / Holder::own_name(scope)),
      heartbeat_(heartbeat_seconds, [this] { ::utimensat(AT_FDCWD, path_.c_str(), nullptr, 0); }) {
  const Stopwatch watch;
  double pause = 0.005;
  while (true) {
    pause = std::min(2 * pause, std::max(patience / 200, 0.2));
    create(path_);
    const std::optional<Holder> rival = find_rival(path_, scope, patience < dead_after_seconds);
    if (!rival) return;
    release(path_);
    if (watch.seconds() >= patience) {
      throw FolderBusy(fmt::format("{} is in use by another run of the same work ({})",
                                   folder.root.string(), rival->text()));
    }
    sleep_seconds(pause * static_cast<double>(hash(unique_name()) % 1000) / 1000);
  }
}

Lease::~Lease() { release(path_); }

void LeaseProof::check() const {
  if (touched_at(file)) return;
  throw MachineError(fmt::format(
      "this run has lost its lock on {}, which was removed or taken over by another run",
      file.parent_path().parent_path().string()));
}

void Lease::clear_dead(const Folder& folder) {
  for (const fs::path& file : list_folder(folder.locks())) {
    const std::optional<Holder> holder = Holder::of(file);
    if (holder && holder->is_local() && !holder->lives_here()) release(file);
  }
}

std::vector<std::string> Lease::workers(const Folder& folder) {
  std::vector<std::string> found;
  const auto now = static_cast<double>(std::time(nullptr));
  for (const fs::path& file : list_folder(folder.locks())) {
    const std::optional<Holder> holder = Holder::of(file);
    if (!holder || holder->scope.purpose != "work") continue;
    if (holder->is_local() ? holder->lives_here()
                           : now - touched_at(file).value_or(0) < dead_after_seconds) {
      found.push_back(holder->text());
    }
  }
  return found;
}

}  // namespace lissom::runner
