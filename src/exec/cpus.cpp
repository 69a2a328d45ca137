#include "exec/cpus.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "base/process.hpp"
#include "base/text.hpp"

namespace lissom {
namespace {

constexpr int max_cpus = 8 * CPU_SETSIZE;
using CpuMask = std::array<cpu_set_t, max_cpus / CPU_SETSIZE>;

std::optional<double> positive_number(std::string_view text) {
  const std::optional<double> number = parse_real(trim(text));
  return number && *number > 0 && *number < 1e12 ? number : std::nullopt;
}

}  // namespace

std::vector<int> usable_cpus() {
  std::set<int> cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    cpus.insert(members.begin(), members.end());
  }
  CpuMask mask{};
  ::sched_getaffinity(0, sizeof mask, mask.data());
  for (int cpu = 0; cpu < max_cpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.insert(cpu);
  }
  return {cpus.begin(), cpus.end()};
}

void unpin_thread() {
  CpuMask mask{};
  for (const int cpu : usable_cpus()) CPU_SET_S(cpu, sizeof mask, mask.data());
  ::sched_setaffinity(0, sizeof mask, mask.data());
}

int cpu_allowance(int ranks_on_node) {
  double most = positive_number(environment("SLURM_CPUS_PER_TASK").value_or("")).value_or(max_cpus);
  const std::vector<std::string> limit = split(system_line("/sys/fs/cgroup/cpu.max"), ' ');
  const std::optional<double> quota = positive_number(limit.front());
  const std::optional<double> period = positive_number(limit.back());
  if (quota && period) most = std::min(most, *quota / *period / ranks_on_node);
  return static_cast<int>(std::clamp<double>(most, 1, max_cpus));
}

std::optional<int> requested_openmp_threads() {
  if (!environment("OMP_NUM_THREADS")) return std::nullopt;
  return omp_get_max_threads();
}

}  // namespace lissom
