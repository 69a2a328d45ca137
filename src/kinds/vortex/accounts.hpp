#pragma once

// Stores what each operation that a scene uses has done to the impulse and to the count.

#include "job/report.hpp"
#include "solvers/vortex/ledger.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// `segments` is their number now.
void report_account_series(const vortex::Scene& scene, const vortex::Ledger& ledger, Index segments,
                           Report& report);

/// `dropped` segments of zero length were left out of the scene.
void report_account_metrics(const vortex::Scene& scene, const vortex::Ledger& ledger, Index dropped,
                            Report& report);

}  // namespace lissom::kinds
