#include "runner/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "config/resolve.hpp"
#include "runner/folder/claim.hpp"
#include "runner/folder/lease.hpp"
#include "runner/pipeline/run_pipeline.hpp"
#include "runner/plan/common_keys.hpp"

namespace lissom::runner {
namespace {

void add_estimate(const std::string& label, const Experiment& experiment,
                  Campaign::Estimate& estimate) {
  const Survey found = survey(experiment);
  estimate.lines.push_back(fmt::format("{}{}, about {} of output", label,
                                       counted(experiment.case_count(), "case"),
                                       format_bytes(found.bytes)));
  estimate.bytes += found.bytes;
  for (const std::string& warning : found.warnings) {
    if (std::ranges::count(estimate.warnings, warning) == 0) estimate.warnings.push_back(warning);
  }
  for (const config::Node& extra : experiment.extra_configs()) {
    add_estimate(fmt::format("{}extra {}: ", label, extra.name),
                 Experiment(experiment.kind(), extra), estimate);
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

Campaign::Estimate Campaign::check() const {
  config::require_files(config());
  Estimate estimate{.lines = {}, .warnings = warnings_};
  if (experiment_) add_estimate("", *experiment_, estimate);
  for (std::size_t i = 0; pipeline_ && i < pipeline_->stages().size(); ++i) {
    const std::string label = fmt::format("stage {}: ", pipeline_->stages()[i].name);
    if (pipeline_->stages()[i].needs.empty()) {
      add_estimate(label, *pipeline_->experiment(i, {}), estimate);
    } else {
      estimate.lines.push_back(label + "its keys are valid; its scenes need an earlier stage");
    }
  }
  return estimate;
}

void Campaign::inspect(const Folder& folder, bool overwrite) const {
  if (pipeline_) {
    inspect_pipeline(*pipeline_, folder, overwrite);
  } else {
    survey_with_extras(*experiment_);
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
}

ExitCode Campaign::run(const Invocation& invocation, const Folder& folder,
                       std::string& table) const {
  return pipeline_ ? run_pipeline(invocation, *pipeline_, folder, table)
                   : run_experiment(invocation, *experiment_, folder);
}

}  // namespace lissom::runner
