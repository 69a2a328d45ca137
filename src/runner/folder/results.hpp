#pragma once

#include <functional>

#include "runner/folder/layout.hpp"
#include "runner/folder/manifest.hpp"
#include "runner/plan/experiment.hpp"
#include "store/published.hpp"

namespace lissom::runner {

/// Throws a MachineError that says what to do if a shard cannot be opened, as after a bad copy.
void require_sound_shards(const Folder& folder);

/// The summary of every published case, in order.
void for_each_result(const Folder& folder,
                     const std::function<void(const store::CaseSummary&)>& visit);

/// Derives results.csv, and dataset.h5 for a sweep, from the published cases, and notes the failed
/// ones in `manifest`. Memory grows by a few numbers a case.
void write_results(const Folder& folder, const Experiment& experiment,
                   const store::FileHeader& header, Manifest& manifest);

}  // namespace lissom::runner
