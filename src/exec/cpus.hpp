#pragma once

#include <optional>
#include <vector>

namespace lissom {

/// The CPUs that this process may use. With OMP_PROC_BIND set, OpenMP pins the main thread before
/// main() starts, so its places count instead of the affinity mask.
std::vector<int> usable_cpus();

/// Lets the calling thread run on every usable CPU, whatever the thread that made it was pinned to.
void unpin_thread();

/// The most CPUs that Slurm and the control group's quota allow one of `ranks_on_node` ranks.
int cpu_allowance(int ranks_on_node);

/// From OMP_NUM_THREADS.
std::optional<int> requested_openmp_threads();

}  // namespace lissom
