#pragma once

#include <span>

#include "runner/work/workplace.hpp"

namespace lissom::runner {

/// Advances valid cases that can share a job, from their checkpoints if they have any, until each
/// has ended or the run stops. Collective over the worker's group.
void run_job(Worker& worker, std::span<const PreparedCase> cases);

/// Records a case whose scene is invalid as failed.
void record_invalid_case(Worker& worker, const PreparedCase& prepared);

}  // namespace lissom::runner
