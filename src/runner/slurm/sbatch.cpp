#include "runner/slurm/sbatch.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/subprocess.hpp"
#include "base/text.hpp"
#include "runner/log.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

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

Sbatch::Sbatch() : program_(find_program("sbatch").value_or("")) {
  if (!program_.empty()) return;
  throw MachineError(
      "sbatch is not on PATH, so nothing was written. Submit from the cluster's login node, or "
      "see the script with --dry-run");
}

std::string Sbatch::run(std::string option, std::string script) const {
  const auto [status, said] =
      run_subprocess({program_, std::move(option), std::move(script)}, whole_environment());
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
