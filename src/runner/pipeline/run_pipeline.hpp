#pragma once

#include <string>

#include "runner/pipeline/pipeline.hpp"
#include "runner/run.hpp"

namespace lissom::runner {

/// Checks all that can be checked before any stage has run, and that the folder can take the
/// stages, unless `overwrite`. Writes nothing.
void inspect_pipeline(const Pipeline& pipeline, const Folder& folder, bool overwrite,
                      const Check& check);

/// Collective. Runs a share of each stage in order. The run that finds every stage finished writes
/// the table, and returns its text on rank 0 in `table`.
ExitCode run_pipeline(const Invocation& invocation, const Pipeline& pipeline, const Folder& folder,
                      std::string& table);

}  // namespace lissom::runner
