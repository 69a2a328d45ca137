#include "kinds/manipulation/goal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kinds/manipulation/measure.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;
using manipulation::Condition;
using manipulation::Term;

config::Keys joined(config::Keys first, const config::Keys& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

config::Key conditions_key(const char* name, const char* about, const config::Key& own) {
  using namespace config;
  const Keys bounds{
      real("at_least", "", "In the unit of the test.").optional(),
      real("at_most", "", "In the unit of the test.").optional(),
      real("share", "1", "Of the values, that must be within bounds. Otherwise 1; 0 means any one.")
          .at_least(0)
          .at_most(1)
          .optional(),
      flag("since_start", "Whether the bounds are on the change since the episode began.")
          .optional(),
      own};
  return list_of(map(name, about, joined(measure_keys(false), bounds))).or_default("[]");
}

bool is_set(const Value& item, std::string_view flag) {
  return item.has(flag) && item[flag].flag();
}

Term read_term(const Value& item, const coupled::Model& model, int grippers) {
  Term term{.measure = read_measure(item, model, grippers),
            .weight = item["weight"].real(),
            .squared = is_set(item, "squared"),
            .mean = is_set(item, "mean")};
  for (const auto& [name, side] : {std::pair{"beyond", Term::Side::beyond},
                                   {"short_of", Term::Side::short_of},
                                   {"target", Term::Side::off}}) {
    if (!item.has(name)) continue;
    term.side = side;
    term.level = item[name].real();
  }
  if (item.has("cap")) term.cap = item["cap"].real();
  if (item.has("only")) term.use = item["only"].is("loss") ? Term::Use::loss : Term::Use::reward;
  return term;
}

Condition read_condition(const Value& item, const coupled::Model& model, int grippers) {
  Condition condition{.name = fmt::format("{} ({})", item.path(), item["test"].text()),
                      .measure = read_measure(item, model, grippers),
                      .since_start = is_set(item, "since_start")};
  if (!item.has("at_least") && !item.has("at_most")) {
    item.fail(fmt::format("missing key; expected {0}.at_least or {0}.at_most", item.path()));
  }
  if (item.has("at_least")) condition.at_least = item["at_least"].real();
  if (item.has("at_most")) condition.at_most = item["at_most"].real();
  if (condition.at_most < condition.at_least) {
    item["at_most"].refuse(fmt::format("no less than at_least, {}", condition.at_least));
  }
  if (item.has("share")) condition.share = item["share"].real();
  if (item.has("when") && !item["when"].is("end")) {
    condition.when = item["when"].is("ever") ? Condition::When::ever : Condition::When::always;
  }
  return condition;
}

}  // namespace

config::Key reward_key() {
  using namespace config;
  const auto level = [](const char* name, const char* about) {
    return real(name, "", about).optional().alternative();
  };
  const Keys shaping{
      level("beyond", "Each value counts by how far it lies above this."),
      level("short_of", "Or by how far it lies below this."),
      level("target", "Or by how far it lies from this."),
      real("cap", "", "It then counts as this at most.").optional(),
      flag("squared", "Whether it is then squared.").optional(),
      flag("mean", "Whether the values are then averaged rather than added.").optional(),
      real("weight", "", "Times which the term is earned. A cost has a negative one."),
      choice("only", {"reward", "loss"}, "Where it counts. Otherwise in both.").optional()};
  return map(
      "reward", "What each control step earns. Minus its terms is the loss of gradient methods.",
      {real("offset", "1", "Added to the terms.").or_default("0"),
       flag("exponential", "Whether the reward is exp of that sum.").or_default("false"),
       list_of(map("terms", "Measures of the scene, each shaped and weighted. See rewards.md.",
                   joined(measure_keys(true), shaping)))});
}

config::Key success_key() {
  return conditions_key(
      "success", "An episode succeeds if all of these hold. See rewards.md.",
      config::choice("when", {"end", "ever", "always"},
                     "After the last control step, after any, or after each. Otherwise end.")
          .optional());
}

config::Key failure_key() {
  return conditions_key(
      "failure", "An episode ends, and earns no more, as soon as one of these holds.",
      config::list_of(config::choice("optimizers", {"cmaes", "gd", "ppo", "sac", "shac", "sapo"},
                                     "For which it counts. Otherwise for all."))
          .optional());
}

config::Key failure_rules_key() {
  return config::choice("failure_rules", {"published", "uniform"},
                        "With uniform, every rule of failure counts for every optimiser.")
      .or_default("published");
}

manipulation::Reward read_reward(const Value& reward, const coupled::Model& model, int grippers) {
  const std::vector<Value> items = reward["terms"].items();
  if (items.empty()) reward["terms"].refuse("at least one term");
  std::vector<Term> terms(items.size());
  std::ranges::transform(items, terms.begin(),
                         [&](const Value& item) { return read_term(item, model, grippers); });
  return {std::move(terms), reward["offset"].real(), reward["exponential"].flag()};
}

std::vector<Condition> read_success(const Value& success, const coupled::Model& model,
                                    int grippers) {
  const std::vector<Value> items = success.items();
  std::vector<Condition> all(items.size());
  std::ranges::transform(items, all.begin(),
                         [&](const Value& item) { return read_condition(item, model, grippers); });
  return all;
}

std::vector<Condition> read_failure(const Value& failure, const coupled::Model& model, int grippers,
                                    std::string_view optimizer) {
  const auto is_named = [&](const Value& name) { return name.is(optimizer); };
  std::vector<Condition> kept;
  for (const Value& item : failure.items()) {
    Condition condition = read_condition(item, model, grippers);
    if (optimizer.empty() || !item.has("optimizers") ||
        std::ranges::any_of(item["optimizers"].items(), is_named)) {
      kept.push_back(std::move(condition));
    }
  }
  return kept;
}

}  // namespace lissom::kinds::tasks
