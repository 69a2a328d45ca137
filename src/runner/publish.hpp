#pragma once

#include "exec/counters.hpp"
#include "runner/folder/layout.hpp"
#include "runner/folder/lease.hpp"
#include "runner/plan/experiment.hpp"
#include "runner/session.hpp"
#include "store/published.hpp"

namespace lissom::runner {

/// Collective. Packs the spooled cases of a complete experiment into its trajectory or shards, the
/// ranks taking a shard each or a share of the trajectory, and then writes the results and the
/// index. Every file appears whole, so it can be interrupted and repeated at any point. False if
/// the run was stopped first. Rank 0 must hold the lease for publishing.
bool publish(const Session& session, const Experiment& experiment, const Folder& folder,
             const LeaseProof& work_lease, const store::FileHeader& header, Counters& counters);

/// Removes the work in progress of a published experiment.
void clear_unfinished(const Folder& folder);

}  // namespace lissom::runner
