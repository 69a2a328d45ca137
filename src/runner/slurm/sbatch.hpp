#pragma once

#include <filesystem>
#include <string>

namespace lissom::runner {

/// Slurm's sbatch, run without a shell. A refusal throws a MachineError with its words.
class Sbatch {
 public:
  /// Finds it on PATH, or throws a MachineError.
  Sbatch();

  /// Asks whether Slurm would take the script, and queues nothing.
  void try_out(const std::filesystem::path& script) const;
  /// Returns the job's id.
  std::string submit(const std::filesystem::path& script) const;

 private:
  /// What it printed, on either stream.
  std::string run(std::string option, std::string script) const;

  std::string program_;
};

}  // namespace lissom::runner
