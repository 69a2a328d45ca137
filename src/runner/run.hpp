#pragma once

#include <functional>

#include "base/error.hpp"
#include "runner/folder/layout.hpp"
#include "runner/plan/experiment.hpp"
#include "runner/plan/survey.hpp"
#include "runner/resources.hpp"
#include "runner/session.hpp"

namespace lissom::runner {

/// One invocation, with its devices in hand.
struct Invocation {
  const Session& session;
  const Resources& resources;
  /// Rank 0's.
  Surveys& surveys;
  RunOptions options;
  /// The folder of the main split or the previous stage, whose build and device a new one must
  /// match.
  std::optional<Folder> follows;
  /// False if only its build must match, because one of the two kinds has no GPU code.
  bool follows_device = true;
};

/// Throws an InputError for an experiment that cannot run in a folder.
using Check = std::function<void(const Experiment&, const Folder&)>;

/// Applies `check` to an experiment, and then to each of its extra splits.
void check_with_extras(const Experiment& experiment, const Folder& folder, const Check& check);

/// The check before a run: of the files, of the scenes, and that what is left to compute fits in
/// memory. Writes nothing.
Check check_before(const Invocation& invocation);

/// Warns if the disk under a folder, which need not exist yet, lacks room for this much output.
void warn_of_disk_space(const Folder& folder, double bytes);

/// Collective. Runs or resumes a share of an experiment and of its extra splits in a folder. The
/// run that finds every case done publishes the results.
ExitCode run_experiment(const Invocation& invocation, const Experiment& experiment,
                        const Folder& folder);

/// The outcome of doing two things: being stopped outranks a failed case.
inline ExitCode combine(ExitCode a, ExitCode b) { return a > b ? a : b; }

}  // namespace lissom::runner
