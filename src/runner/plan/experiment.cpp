#include "runner/plan/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/emit.hpp"
#include "config/merge.hpp"
#include "config/resolve.hpp"
#include "job/live.hpp"
#include "runner/plan/common_keys.hpp"
#include "runner/plan/sweep_check.hpp"

namespace lissom::runner {
namespace {

using config::Extent;
using config::Node;
using config::Override;
using config::Value;

Node resolve_experiment(const Node& merged, const config::Key& root_key) {
  const bool swept = merged.find("sweep") != nullptr;
  Node root = config::resolve(merged, root_key, "", swept ? Extent::before_sweep : Extent::whole);
  check_sweep(root, root_key);
  if (!swept) root.erase("dataset");
  return root;
}

bool is_number(const Node& node) {
  return node.form == Node::Form::plain && parse_real(node.text).has_value();
}

store::Attribute attribute_of(const std::string& name, const Node& value) {
  using Form = store::Attribute::Form;
  if (is_number(value)) {
    return {name, value.text.find('.') == std::string::npos ? Form::integer : Form::real,
            value.text};
  }
  if (value.is_scalar()) return {name, Form::text, value.text};
  const bool numbers =
      value.is_list() && !value.items.empty() && std::ranges::all_of(value.items, is_number);
  return {name, numbers ? Form::reals : Form::text, config::emit_value(value)};
}

/// The value of each swept key in one case. Maps and lists are given as the sweep wrote them.
std::vector<store::Attribute> parameters_of(const std::vector<std::string>& keys, const Node& root,
                                            const std::vector<Override>& values) {
  std::vector<store::Attribute> parameters;
  for (const std::string& key : keys) {
    const Node* value = config::node_at(root, key);
    const auto set = std::ranges::find(values, key, &Override::path);
    const bool is_set = set != values.end() && !set->value.is_null();
    if (is_set && (value == nullptr || !value->is_scalar())) value = &set->value;
    if (value != nullptr) parameters.push_back(attribute_of(key, *value));
  }
  return parameters;
}

std::vector<FieldOutline> select_fields(const Value& output, const std::vector<FieldOutline>& all) {
  std::vector<FieldOutline> selected;
  if (!output.has("fields")) {
    std::ranges::remove_copy_if(all, std::back_inserter(selected), &FieldOutline::on_request);
    return selected;
  }
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &FieldOutline::name);
  for (const Value& name : output["fields"].items()) {
    const auto field = std::ranges::find(all, name.text(), &FieldOutline::name);
    if (field == all.end()) name.refuse("one of " + join(names, ", "));
    selected.push_back(*field);
  }
  return selected;
}

}  // namespace

Experiment::Experiment(const Kind& kind, const Node& merged)
    : kind_(kind),
      root_key_(root_key(kind)),
      config_(resolve_experiment(merged, root_key_)),
      base_(Node::make(Node::Form::map, config_.where)),
      sweep_(config_.find("sweep")) {
  std::ranges::copy_if(config_.items, std::back_inserter(base_.items), [](const Node& item) {
    return item.name != "sweep" && item.name != "dataset";
  });
  if (config::node_at(config_, "sweep.only") == nullptr) return;
  const Value only = (*this)["sweep"]["only"];
  only_ = only.integer();
  if (only_ >= sweep_.cases()) only.refuse(fmt::format("a case from 0 to {}", sweep_.cases() - 1));
}

std::vector<Index> Experiment::case_numbers() const {
  std::vector<Index> numbers(case_count());
  std::iota(numbers.begin(), numbers.end(), first_case());
  return numbers;
}

PreparedCase Experiment::prepare(Index number) const {
  PreparedCase prepared;
  prepared.number = number;
  const Index sample = number / sweep_.points();
  const auto seed_of = [&](const Node& root) {
    return sweep_.stream_seed(root.find("seed") == nullptr ? 0 : Value(root)["seed"].integer());
  };
  for (Index redraw = 0; !prepared.scene && redraw <= sweep_.max_redraws(); ++redraw) {
    if (sweep_.is_random()) prepared.redraws = redraw;
    Node root = base_;
    std::vector<Override> values = sweep_.listed_values(number % sweep_.points());
    try {
      for (const auto& [path, value] : values) config::merge_at(root, root_key_, path, value);
      for (Override& drawn : sweep_.drawn_values(seed_of(root), sample, redraw)) {
        config::merge_at(root, root_key_, drawn.path, drawn.value);
        values.push_back(std::move(drawn));
      }
      root = config::resolve(root, root_key_, "", Extent::whole);
      prepared.precision =
          Value(root)["precision"].is("single") ? Precision::float32 : Precision::float64;
      read_case(root, {prepared.precision, seed_of(root), sample, generated_.get()}, prepared);
    } catch (const InputError& error) {
      prepared.problem = error.what();
    }
    prepared.parameters = parameters_of(sweep_.keys(), root, values);
  }
  if (prepared.scene) {
    prepared.problem.clear();
  } else if (sweep_.max_redraws() > 0) {
    prepared.problem += fmt::format(" (after {})", counted(sweep_.max_redraws(), "redraw"));
  }
  return prepared;
}

void Experiment::read_case(const Node& whole, const CaseContext& context,
                           PreparedCase& into) const {
  const Value root(whole);
  if (is_live(root) && is_dataset()) {
    root["tracker"]["live"].fail(
        "standard input feeds one case, not a sweep; pick one with --case");
  }
  std::unique_ptr<Case> scene = kind_.read(root, context);
  const Outline& outline = scene->outline;
  if (const auto& episode = outline.episode) {
    into.schedule =
        episode_schedule(root, outline.iterations.value_or(0), episode->dt, episode->steps);
  } else {
    into.schedule = outline.iterations ? iteration_schedule(root, *outline.iterations)
                                       : read_schedule(root, outline.automatic_dt);
  }
  into.fields = select_fields(root["output"], scene->outline.fields);
  into.compress = root["output"]["compression"].is("gzip");
  into.scene = std::move(scene);
}

std::vector<Node> Experiment::extra_configs() const {
  std::vector<Node> configs;
  const Node* const extras = config::node_at(config_, "dataset.extra");
  if (extras == nullptr || !is_dataset()) return configs;
  for (const Node& extra : extras->items) {
    Node& root = configs.emplace_back(config_);
    root.name = extra.name;
    config::merge_at(root, root_key_, "sweep", extra);
    const Node* const stream = config::node_at(config_, "sweep.stream");
    root.member("sweep").set(
        "stream", Node::make(Node::Form::string, extra.where,
                             config::join_path(stream == nullptr ? "" : stream->text, extra.name)));
    Node& dataset = root.member("dataset");
    dataset.erase("extra");
    dataset.set("split", Node::make(Node::Form::map, extra.where));
    dataset.member("split").set(extra.name, Node::real(1, extra.where));
  }
  return configs;
}

}  // namespace lissom::runner
