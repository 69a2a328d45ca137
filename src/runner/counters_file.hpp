#pragma once

#include <vector>

#include "runner/folder/layout.hpp"
#include "runner/resources.hpp"
#include "runner/session.hpp"
#include "runner/work/meters.hpp"

namespace lissom::runner {

/// Collective. Adds this invocation to counters.json, which sums all that ended in good order.
void add_to_counters_file(const Session& session, const Folder& folder, const Resources& resources,
                          const Meters& meters);

/// The phases of counters.json; none if there is no such file.
std::vector<PhaseTotal> read_phases(const Folder& folder);

}  // namespace lissom::runner
