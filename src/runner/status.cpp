#include "runner/status.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "runner/counters_file.hpp"
#include "runner/folder/inventory.hpp"
#include "runner/folder/lease.hpp"
#include "runner/pipeline/pipeline.hpp"
#include "runner/plan/common_keys.hpp"
#include "runner/work/monitor.hpp"

namespace lissom::runner {
namespace {

constexpr std::size_t phases_shown = 3;
constexpr std::size_t workers_shown = 3;

std::string describe_state(const Inventory& inventory, const Manifest& manifest,
                           std::vector<std::string> workers) {
  if (inventory.is_finished()) return "finished";
  if (workers.empty())
    return manifest.build.empty() ? "not started" : "stopped; run it again to go on";
  if (workers.size() > workers_shown) {
    workers[workers_shown] = fmt::format("{} more", workers.size() - workers_shown);
    workers.resize(workers_shown + 1);
  }
  return fmt::format("{} ({})", inventory.is_complete() ? "packing" : "running",
                     join(workers, "; "));
}

std::string describe_phases(std::vector<PhaseTotal> phases) {
  double total = 0;
  for (const PhaseTotal& phase : phases) total += phase.seconds;
  if (total == 0) return "";
  std::ranges::sort(phases, std::greater(), &PhaseTotal::seconds);
  phases.resize(std::min(phases.size(), phases_shown));
  std::vector<std::string> parts(phases.size());
  std::ranges::transform(phases, parts.begin(), [&](const PhaseTotal& phase) {
    return fmt::format("{} {:.0f}% ({})", phase.name, 100 * phase.seconds / total,
                       format_duration(phase.seconds));
  });
  return fmt::format("  slowest phases: {}\n", join(parts, ", "));
}

std::string describe_experiment(const Experiment& experiment, const Folder& folder,
                                const Manifest& manifest) {
  const Inventory inventory(folder, experiment, manifest);
  const std::vector<std::string> workers = Lease::workers(folder);
  const Index failed = std::ssize(inventory.failed());
  std::string text =
      fmt::format("{}: {}\n  cases: {} done, {} failed, {} left, of {}\n", folder.root.string(),
                  describe_state(inventory, manifest, workers), inventory.done() - failed, failed,
                  experiment.case_count() - inventory.done(), experiment.case_count());

  std::vector<PhaseTotal> phases = read_phases(folder);
  double seconds_left = -1;
  for (const ProgressNote& note :
       workers.empty() ? std::vector<ProgressNote>() : read_progress(folder)) {
    seconds_left = std::max(seconds_left, note.seconds_left);
    for (const PhaseTotal& phase : note.phases) accumulate(phases, phase);
  }
  if (!workers.empty() && !inventory.is_complete()) {
    text += fmt::format("  time remaining: {}\n",
                        seconds_left < 0 ? "not yet known" : format_duration(seconds_left));
  }
  return text + describe_phases(phases);
}

}  // namespace

std::string describe_status(Kinds kinds, const Folder& folder) {
  const Manifest manifest = read_manifest(folder);
  const config::Node config = parse_frozen(folder, manifest.config);
  const config::Node& kind = config::Value(config)["kind"].node();
  std::string text =
      kind.text == pipeline_kind
          ? fmt::format("{}: a pipeline of {}\n", folder.root.string(),
                        counted(std::ssize(manifest.children), "stage"))
          : describe_experiment(Experiment(find_kind(kinds, kind), config), folder, manifest);
  for (const std::string& name : manifest.children) {
    const Folder child{folder.root / name};
    text += find_manifest(child) ? describe_status(kinds, child)
                                 : fmt::format("{}: not started\n", child.root.string());
  }
  return text;
}

}  // namespace lissom::runner
