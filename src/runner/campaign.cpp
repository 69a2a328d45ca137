#include "runner/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "config/resolve.hpp"
#include "runner/folder/claim.hpp"
#include "runner/folder/lease.hpp"
#include "runner/pipeline/run_pipeline.hpp"
#include "runner/plan/common_keys.hpp"
#include "runner/work/memory_fit.hpp"

namespace lissom::runner {
namespace {

void add_estimate(const std::string& label, const Experiment& experiment, const Folder& folder,
                  Surveys& surveys, Campaign::Estimate& estimate) {
  const Survey& found = surveys.of(experiment, folder.root);
  estimate.lines.push_back(fmt::format("{}{}, about {} of output", label,
                                       counted(experiment.case_count(), "case"),
                                       format_bytes(found.bytes)));
  estimate.bytes += found.bytes;
  for (const std::string& warning : found.warnings) {
    if (std::ranges::count(estimate.warnings, warning) == 0) estimate.warnings.push_back(warning);
  }
  if (found.needs_memory()) {
    const std::vector<std::vector<MemoryLimit>> here{memory_limits()};
    const MemoryFit fit = fit_in_memory(experiment, found, experiment.case_numbers(), here);
    if (!fit.problem.empty()) {
      estimate.warnings.push_back(fmt::format("{}on this machine there is {}", label, fit.problem));
    }
  }
  for (const config::Node& extra : experiment.extra_configs()) {
    add_estimate(fmt::format("{}extra {}: ", label, extra.name),
                 Experiment(experiment.kind(), extra), folder.extra(extra.name), surveys, estimate);
  }
}

}  // namespace

Campaign::Campaign(Kinds kinds, const std::filesystem::path& file,
                   std::vector<config::Override> overrides) {
  const config::Layers layers(file, std::move(overrides));
  const config::Node name = layers.last("kind");
  if (name.text == pipeline_kind) {
    for (const config::Override& change : layers.overrides()) {
      if (change.path != "sweep.only") continue;
      change.value.where.fail(
          "a pipeline has no cases of its own; run DIR/<stage>/config.yaml instead");
    }
    pipeline_ =
        std::make_unique<Pipeline>(kinds, layers.merged(config::map("", "", pipeline_keys())));
    return;
  }
  const Kind& kind = find_kind(kinds, name, {pipeline_kind});
  experiment_ = std::make_unique<Experiment>(kind, layers.merged(root_key(kind)));
  for (const config::Override& change : layers.overrides()) {
    if (std::ranges::count(experiment_->sweep().keys(), change.path) > 0) {
      warnings_.push_back(
          fmt::format("the sweep sets {} too, and wins over the override", change.path));
    }
  }
}

Campaign::Estimate Campaign::check(const Folder& folder) const {
  config::require_files(config());
  Estimate estimate{.lines = {}, .warnings = warnings_};
  if (experiment_) add_estimate("", *experiment_, folder, surveys_, estimate);
  for (std::size_t i = 0; pipeline_ && i < pipeline_->stages().size(); ++i) {
    const std::string label = fmt::format("stage {}: ", pipeline_->stages()[i].name);
    if (pipeline_->stages()[i].needs.empty()) {
      add_estimate(label, *pipeline_->experiment(i, {}),
                   {folder.root / pipeline_->stages()[i].name}, surveys_, estimate);
    } else {
      estimate.lines.push_back(label + "its keys are valid; its scenes need an earlier stage");
    }
  }
  return estimate;
}

void Campaign::inspect(const Folder& folder, bool overwrite) const {
  const Check check = [&](const Experiment& experiment, const Folder& own) {
    surveys_.of(experiment, own.root);
  };
  if (pipeline_) {
    inspect_pipeline(*pipeline_, folder, overwrite, check);
  } else {
    check_with_extras(*experiment_, folder, check);
    Claim(folder, *experiment_).inspect(overwrite);
  }
}

void Campaign::freeze(const Folder& folder, const RunOptions& options) const {
  inspect(folder, options.overwrite);
  const Claim claim =
      pipeline_ ? Claim(folder, config(), pipeline_->stage_names()) : Claim(folder, *experiment_);
  const Index cases = pipeline_ ? 0 : experiment_->case_count();
  const Lease lease(folder, LeaseScope::work(options.part, cases), Lease::brief_patience);
  claim.take(options.overwrite);
  if (experiment_) surveys_.of(*experiment_, folder.root).generated->keep_in(folder.inputs());
}

ExitCode Campaign::run(const Session& session, const Resources& resources,
                       const RunOptions& options, const Folder& folder, std::string& table) const {
  const Invocation invocation{session, resources, surveys_, options, std::nullopt};
  return pipeline_ ? run_pipeline(invocation, *pipeline_, folder, table)
                   : run_experiment(invocation, *experiment_, folder);
}

}  // namespace lissom::runner
