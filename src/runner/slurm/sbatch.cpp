#include "runner/slurm/sbatch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "runner/log.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (;;) {
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

/// From "12" or "12;cluster", or from the usual sentence where a site's wrapper drops --parsable.
/// Empty for any other line.
std::string job_id(std::string_view line) {
  constexpr std::string_view sentence = "Submitted batch job ";
  if (line.starts_with(sentence)) {
    line.remove_prefix(sentence.size());
    line = line.substr(0, line.find(' '));
  }
  line = line.substr(0, line.find(';'));
  return std::string(line.find_first_not_of("0123456789") == std::string_view::npos ? line : "");
}

}  // namespace

Sbatch::Sbatch() {
  for (const std::string& folder : split(environment("PATH").value_or(""), ':')) {
    program_ = fs::path(folder) / "sbatch";
    std::error_code unreadable;
    if (fs::is_regular_file(program_, unreadable) && ::access(program_.c_str(), X_OK) == 0) return;
  }
  throw MachineError(
      "sbatch is not on PATH, so nothing was written. Submit from the cluster's login node, or "
      "see the script with --dry-run");
}

std::string Sbatch::run(std::string option, std::string script) const {
  const auto fail = [&](int code) {
    return MachineError(
        fmt::format("cannot run {}: {}", program_, std::generic_category().message(code)));
  };
  // Inherited as ignored, it would discard the exit status.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw fail(errno);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  std::string program = program_;
  const std::array<char*, 4> words{program.data(), option.data(), script.data(), nullptr};
  pid_t child = 0;
  const int error =
      ::posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  std::string said(trim(read_to_end(ends[0])));
  ::close(ends[0]);
  if (error != 0) throw fail(error);

  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw fail(errno);
  }
  if (status != 0) {
    throw MachineError("sbatch refused the job" + (said.empty() ? "" : ":\n" + said));
  }
  return said;
}

void Sbatch::try_out(const fs::path& script) const { run("--test-only", script); }

std::string Sbatch::submit(const fs::path& script) const {
  std::string id;
  for (const std::string& line : split(run("--parsable", script), '\n')) {
    if (const std::string found = job_id(trim(line)); !found.empty()) {
      id = found;
    } else if (!trim(line).empty()) {
      log_warning(line);
    }
  }
  if (id.empty()) {
    throw MachineError("sbatch gave no job id; see with `squeue --me` whether the job is queued");
  }
  return id;
}

}  // namespace lissom::runner
