#include "runner/pipeline/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "config/compare.hpp"
#include "config/merge.hpp"
#include "config/resolve.hpp"
#include "job/live.hpp"
#include "runner/folder/layout.hpp"
#include "runner/pipeline/table.hpp"
#include "runner/plan/common_keys.hpp"
#include "runner/plan/names.hpp"

namespace lissom::runner {
namespace {

using config::Extent;
using config::Node;

bool names_a_stage(const Node& node) {
  return node.is_scalar() && node.text.find("${") != std::string::npos;
}

/// Replaces each ${name} in a tree with what `replace` gives for it.
void substitute(Node& node, const std::function<std::string(const std::string&, Node&)>& replace) {
  for (Node& item : node.items) substitute(item, replace);
  for (std::size_t at = node.text.find("${"); at != std::string::npos;
       at = node.text.find("${", at)) {
    const std::size_t end = node.text.find('}', at);
    if (end == std::string::npos) config::refuse(node, "a value", "a } after ${");
    const std::string text = replace(node.text.substr(at + 2, end - at - 2), node);
    node.text.replace(at, end + 1 - at, text);
    at += text.size();
  }
}

std::vector<config::Override> overrides_of(const Node& stage, const std::string& budget) {
  std::vector<config::Override> overrides;
  for (const Node* const changes :
       {stage.find("set"), config::node_at(stage, "budgets." + budget)}) {
    if (changes == nullptr) continue;
    for (const Node& change : changes->items) overrides.push_back({change.name, change});
  }
  return overrides;
}

void apply_seeds(const Node& seeds, bool first_only, const config::Key& key, Node& merged) {
  // A saved pipeline has its seeds in each grid already.
  const Node* const own = config::node_at(merged, "sweep.grid.seed");
  if (own != nullptr &&
      !std::ranges::equal(own->items, seeds.items, {}, &Node::text, &Node::text)) {
    own->where.fail(
        "this stage sweeps seed itself, which the pipeline's seeds would replace; drop one of "
        "them");
  }
  if (first_only || seeds.items.size() == 1) {
    config::merge_at(merged, key, "seed", seeds.items.front());
  } else {
    config::merge_at(merged, key, "sweep.grid.seed", seeds);
  }
}

config::Layers layers_of(const Node& stage, const std::string& budget) {
  const Node& source = config::Value(stage)["config"].node();
  if (source.is_map()) return {source, overrides_of(stage, budget)};
  const Node file = config::resolve(source, config::file("", ""), "config", Extent::whole);
  config::require_files(file, "config");
  return {file.path(), overrides_of(stage, budget)};
}

/// A table of cases that an earlier stage makes cannot be read yet, and stays as it is.
Node resolve_config(const Kind& kind, Node merged) {
  const Node* const table = config::node_at(merged, "sweep.cases.file");
  if (table == nullptr || !names_a_stage(*table)) return Experiment(kind, merged).config();
  const Node cases = merged.member("sweep").member("cases");
  merged.member("sweep").erase("cases");
  Node resolved = Experiment(kind, merged).config();
  resolved.member("sweep").set("cases", cases);
  return resolved;
}

/// With the seeds of the pipeline's own budget, whatever `layers` has.
Node resolve_layers(const Kind& kind, const config::Layers& layers, const Node& pipeline,
                    const Node& stage) {
  const config::Key key = root_key(kind);
  Node merged = layers.merged(key);
  if (const Node* const seeds = pipeline.find("seeds")) {
    const config::Value which = config::Value(stage)["seeds"];
    const bool each = which.is("each") ||
                      (which.is("each_for_paper") && config::Value(pipeline)["budget"].is("paper"));
    apply_seeds(*seeds, !each, key, merged);
  }
  return resolve_config(kind, std::move(merged));
}

/// The stage's key `reduced`. A fault in the budget paper is noted there, and stops no other
/// budget.
Node list_reductions(const Kind& kind, const Node& resolved, const Node& pipeline,
                     const Node& stage) {
  std::vector<config::Change> changes;
  try {
    const Node full = resolve_layers(kind, layers_of(stage, "paper"), pipeline, stage);
    changes = config::changes(full, resolved);
  } catch (const InputError& error) {
    changes = {{.path = "budgets.paper", .before = error.what(), .now = "not used"}};
  }
  Node list = Node::make(Node::Form::list, stage.where);
  for (const config::Change& change : changes) {
    if (change.before.empty()) continue;
    Node& item = list.items.emplace_back(Node::make(Node::Form::map, stage.where));
    item.set("key", Node::make(Node::Form::string, stage.where, change.path));
    item.set("here", Node::make(Node::Form::string, stage.where, change.now));
    item.set("paper", Node::make(Node::Form::string, stage.where, change.before));
  }
  return list;
}

void check_pictures(const Node& pictures, const std::vector<std::string>& stages) {
  for (const config::Value& picture : config::Value(pictures, "report.pictures").items()) {
    if (std::ranges::count(stages, picture["stage"].text()) == 0) {
      picture["stage"].refuse("one of " + join(stages, ", "));
    }
  }
}

void check_seeds(const Node& seeds) {
  if (seeds.items.empty()) config::refuse(seeds, "seeds", "at least one seed");
  for (const Node& seed : seeds.items) {
    if (std::ranges::count(seeds.items, seed.text, &Node::text) > 1) {
      seeds.where.fail(fmt::format("seeds has {} twice; expected different seeds", seed.text));
    }
  }
}

}  // namespace

Pipeline::Pipeline(Kinds kinds, const Node& merged)
    : config_(config::resolve(merged, config::map("", "", pipeline_keys()), "", Extent::whole)) {
  if (const Node* const seeds = config_.find("seeds")) check_seeds(*seeds);
  Node& stages = config_.member("stages");
  if (stages.items.empty()) config::refuse(stages, "stages", "at least one stage");
  for (Node& stage : stages.items) resolve_stage(kinds, stage);
  if (Node* const table = config_.find("table")) check_table(*table, stage_names());
  if (const Node* const pictures = config::node_at(config_, "report.pictures")) {
    check_pictures(*pictures, stage_names());
  }
}

void Pipeline::resolve_stage(Kinds kinds, Node& stage) {
  const config::Value name = config::Value(stage, "stage")["name"];
  const std::vector<std::string> earlier = stage_names();
  require_plain_name(name.text(), name.node().where, "a stage");
  if (std::ranges::count(earlier, name.text()) > 0) name.refuse("a name that no other stage has");
  if (Folder::is_reserved(name.text()))
    name.refuse("a name that Lissom does not use for a folder of its own");

  const config::Layers layers = layers_of(stage, config::Value(config_)["budget"].text());
  const Kind& kind = find_kind(kinds, layers.last("kind"));
  Node resolved = resolve_layers(kind, layers, config_, stage);
  if (is_live(config::Value(resolved))) {
    name.fail(fmt::format("stage {} is live, but a pipeline has no standard input", name.text()));
  }
  std::optional<Node> reduced;
  if (stage.find("budgets") != nullptr) reduced = list_reductions(kind, resolved, config_, stage);
  Stage& added = stages_.emplace_back(Stage{.name = name.text(), .kind = &kind, .needs = {}});
  substitute(resolved, [&](const std::string& needed, Node& value) {
    const auto found = std::ranges::find(earlier, needed);
    if (found == earlier.end()) {
      value.where.fail(fmt::format("${{{}}} names no earlier stage; those before {} are: {}",
                                   excerpt(needed), added.name,
                                   earlier.empty() ? "none" : join(earlier, ", ")));
    }
    added.needs.push_back(found - earlier.begin());
    value.form = Node::Form::string;  // No file of the pipeline's own, since it does not exist yet.
    return "${" + needed + '}';
  });
  stage.set("config", std::move(resolved));
  stage.erase("set");
  stage.erase("budgets");
  if (reduced) stage.set("reduced", std::move(*reduced));
}

std::vector<std::string> Pipeline::stage_names() const {
  std::vector<std::string> names(stages_.size());
  std::ranges::transform(stages_, names.begin(), &Stage::name);
  return names;
}

std::unique_ptr<Experiment> Pipeline::experiment(std::size_t stage,
                                                 const std::filesystem::path& root) const {
  Node config = config::Value(config_)["stages"].items().at(stage)["config"].node();
  substitute(config, [&](const std::string& name, Node& /*value*/) {
    return std::filesystem::absolute(root / name).string();
  });
  return std::make_unique<Experiment>(*stages_[stage].kind, config);
}

}  // namespace lissom::runner
