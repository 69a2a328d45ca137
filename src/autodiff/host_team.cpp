#include "autodiff/host_team.hpp"

namespace lissom::autodiff {

void share_out(int threads, int count, const void* task, void (*part)(const void*, int, int)) {
  const auto start = [&](long share) { return static_cast<int>(count * share / threads); };
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int share = 0; share < threads; ++share) part(task, start(share), start(share + 1));
}

}  // namespace lissom::autodiff
