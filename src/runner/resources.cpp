#include "runner/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/bytes.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "exec/cpus.hpp"
#include "exec/gpu.hpp"

namespace lissom::runner {
namespace {

int choose_threads(const std::vector<RankView>& views, int rank, int asked,
                   std::vector<std::string>& warnings) {
  const auto neighbours = std::ranges::count(views, views[rank].host, &RankView::host);
  const int share =
      std::min(thread_share(views, rank), cpu_allowance(static_cast<int>(neighbours)));
  if (asked == 0) return std::min(share, requested_openmp_threads().value_or(share));
  if (asked > share) {
    warnings.push_back(fmt::format(
        "--threads {} is more than this rank's share of {}, so the threads will slow each other{}",
        asked, counted(share, "core"),
        environment("OMPI_COMM_WORLD_SIZE") ? "; mpirun binds ranks unless given --bind-to none"
                                            : ""));
  }
  return asked;
}

void warn_of_shared_gpus(const std::vector<RankView>& views, const std::vector<int>& numbers,
                         std::vector<std::string>& warnings) {
  std::set<std::pair<std::string, std::string>> used;
  for (std::size_t r = 0; r < views.size(); ++r)
    used.emplace(views[r].host, views[r].gpus[numbers[r]]);
  if (used.size() == views.size()) return;
  warnings.push_back(fmt::format("{} ranks share {}; one rank for each GPU is faster", views.size(),
                                 counted(std::ssize(used), "GPU")));
}

}  // namespace

int thread_share(const std::vector<RankView>& ranks, int rank) {
  std::map<int, int> users;
  for (const RankView& other : ranks) {
    if (other.host != ranks[rank].host) continue;
    for (const int cpu : other.cpus) ++users[cpu];
  }
  double share = 1e-9;
  for (const int cpu : ranks[rank].cpus) share += 1.0 / users[cpu];
  return std::max(static_cast<int>(share), 1);
}

std::vector<int> assign_gpus(const std::vector<RankView>& ranks) {
  std::map<std::pair<std::string, std::string>, int> users;
  std::vector<int> numbers;
  for (const RankView& rank : ranks) {
    const auto users_of = [&](const std::string& uuid) -> int& { return users[{rank.host, uuid}]; };
    const auto chosen = std::ranges::min_element(rank.gpus, {}, users_of);
    numbers.push_back(rank.gpus.empty() ? -1 : static_cast<int>(chosen - rank.gpus.begin()));
    if (!rank.gpus.empty()) ++users_of(*chosen);
  }
  return numbers;
}

Resources acquire_resources(Communicator& world, const RunOptions& options) {
  const gpu::Survey gpus = options.device == DeviceKind::cpu ? gpu::Survey{} : gpu::survey();
  RankView mine{.host = host_name(), .cpus = usable_cpus(), .gpus = {}};
  for (const gpu::Card& card : gpus.cards) mine.gpus.push_back(card.uuid);
  std::vector<RankView> views;
  for (const std::string& bytes : gather(world, encode(mine)))
    views.push_back(decode<RankView>(bytes));

  Resources resources{.processor = {}, .device_model = "cpu", .warnings = {}, .memory = {}};
  for (const std::string& bytes : gather(world, encode(memory_limits()))) {
    resources.memory.push_back(decode<std::vector<MemoryLimit>>(bytes));
  }
  resources.processor.threads =
      choose_threads(views, world.rank(), options.threads, resources.warnings);

  const std::vector<int> numbers = assign_gpus(views);
  const bool demanded = options.device == DeviceKind::cuda;
  if (!demanded && std::ranges::max(numbers) < 0) return resources;
  const int number = numbers[world.rank()];
  try {
    together(world, [&] {
      if (number < 0) throw MachineError("no usable GPU: " + gpus.why_none);
      gpu::select(number);
    });
  } catch (const SharedError& error) {
    if (demanded) throw;
    resources.warnings.push_back(fmt::format("--device auto takes the CPU: {}", error.what()));
    return resources;
  }
  resources.processor.device = DeviceKind::cuda;
  const gpu::Card& card = gpus.cards[number];
  const std::vector<std::string> cards = gather(
      world, encode(MemoryLimit{mine.host + card.uuid,
                                fmt::format("the memory of the {} in {}", card.name, mine.host),
                                static_cast<double>(card.memory_bytes)}));
  for (int r = 0; r < world.size(); ++r)
    resources.memory[r].push_back(decode<MemoryLimit>(cards[r]));
  const std::vector<std::string> names = gather(world, card.name);
  const std::set<std::string> models(names.begin(), names.end());
  resources.device_model = join({models.begin(), models.end()}, " + ");
  if (models.size() > 1 && !options.allow_mixed) {
    throw SharedError({ExitCode::bad_input,
                       fmt::format("the ranks have different GPUs ({}), whose results may differ; "
                                   "pass --allow-mixed to accept that",
                                   resources.device_model)});
  }
  warn_of_shared_gpus(views, numbers, resources.warnings);
  return resources;
}

}  // namespace lissom::runner
