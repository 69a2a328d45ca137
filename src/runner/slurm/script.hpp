#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/folder/layout.hpp"
#include "runner/session.hpp"
#include "runner/slurm/site.hpp"

namespace lissom::runner {

/// A job that runs the experiment which is frozen in a folder. Its paths are absolute.
struct BatchJob {
  Site site;
  std::filesystem::path program;
  Folder folder;
  /// `overwrite` is not passed on, or each requeue would start over.
  RunOptions options;
  bool quiet = false;
  std::optional<double> max_walltime_seconds;
  /// The number of tasks, for a job array.
  std::optional<Index> array;

  /// A template of jobs/templates, filled in. Refuses a folder that #SBATCH cannot name.
  std::string script() const;
  std::filesystem::path script_file() const { return folder.root / "job.sbatch"; }
  /// Refuses a file in the script's place that `submit` did not write.
  void inspect_script_file() const;
  /// Of an array's first task.
  std::filesystem::path log_file(const std::string& job_id) const;
};

}  // namespace lissom::runner
