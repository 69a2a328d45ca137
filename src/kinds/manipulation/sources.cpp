#include "kinds/manipulation/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/csv.hpp"
#include "training/weights.hpp"

namespace lissom::kinds::tasks {
namespace {

using Names = std::vector<std::string>;

/// For numbers that were rounded to a few digits.
constexpr double limit_slack = 1.001;

training::Signature policy_signature() {
  return {{"series/observation", "series/progress"}, {"series/action"}, "policy"};
}

/// For each number of an action its column, or nothing for a rotation that the file leaves out.
Names columns_in(const config::Value& file, const optimize::Problem& problem) {
  Names exported;
  for (int i = 0; i <= problem.actions(); ++i) exported.push_back(fmt::format("action_{}", i));
  Names own;
  for (const optimize::ActionGroup& group : problem.groups) {
    own.insert(own.end(), group.names.begin(), group.names.end());
  }
  const std::size_t width = own.size();
  const auto refuse_more = [&](const Names& named, const std::string& extra) {
    if (std::ranges::count(named, extra) == 0) return;
    file.fail(fmt::format("{} has a column {}, but the task has only the actions {}",
                          file.file().string(), extra, join(own, ", ")));
  };
  if (const Names named = formats::find_columns(file.file(), exported).named; !named.empty()) {
    refuse_more(named, exported.back());
    exported.pop_back();
    return exported;
  }
  // The first column of one more gripper.
  Names asked = own;
  asked.push_back(fmt::format("dx{}", width / 6));
  const formats::TableColumns found = formats::find_columns(file.file(), asked);
  refuse_more(found.named, asked.back());
  auto name = own.begin();
  for (const optimize::ActionGroup& group : problem.groups) {
    for (const auto end = name + std::ssize(group.names); name != end; ++name) {
      const bool is_absent =
          found.named.empty() ? found.width < width : std::ranges::count(found.named, *name) == 0;
      if (group.is_rotation && is_absent) name->clear();
    }
  }
  return own;
}

void check_limits(const optimize::Problem& problem, std::span<const double> action,
                  const std::string& place) {
  for (const optimize::ActionGroup& group : problem.groups) {
    double size = 0;
    for (const double value : action.first(group.names.size())) size = std::hypot(size, value);
    action = action.subspan(group.names.size());
    if (size <= limit_slack * group.limit) continue;
    const char* const unit = group.is_rotation ? "rad" : "m";
    throw InputError(fmt::format("{}: {} is {:.4g} {} in one step; expected at most {:.4g} {}",
                                 place, join(group.names, ", "), size, unit, group.limit, unit));
  }
}

}  // namespace

std::vector<double> read_actions(const config::Value& file, const optimize::Problem& problem,
                                 Names& warnings) {
  const Names columns = columns_in(file, problem);
  Names present = columns;
  std::erase(present, "");
  const formats::NumberTable table = formats::read_numbers(file.file(), present);
  if (table.lines.empty()) file.refuse("a table with a row for each step");
  const Index rows = std::ssize(table.lines);
  std::vector<double> actions;
  auto next = table.values.begin();
  for (Index row = 0; row < rows; ++row) {
    for (const std::string& column : columns) actions.push_back(column.empty() ? 0 : *next++);
    const std::span<const double> action = std::span(actions).last(columns.size());
    const std::string place = fmt::format("{}:{}", file.file().string(), table.lines[row]);
    check_limits(problem, action, place);
    // An export has a row for the last frame, where nothing moves.
    if (row >= problem.steps && std::ranges::count(action, 0) < std::ssize(action)) {
      throw InputError(fmt::format("{}: this is a move in step {}, but the task has only {}", place,
                                   row + 1, counted(problem.steps, "step")));
    }
  }
  if (rows < problem.steps) {
    warnings.push_back(fmt::format("{} has {} for {} steps; the targets then stand still",
                                   file.file().string(), counted(rows, "row"), problem.steps));
  }
  actions.resize(problem.steps * columns.size());
  return actions;
}

learn::Network read_policy(const config::Value& optimizer, const optimize::Problem& problem,
                           Index seed) {
  const config::Value file = optimizer["policy"];
  training::Trained trained = training::read_trained(
      file.file(),
      optimizer.has("policy_case") ? std::optional(optimizer["policy_case"].integer())
                                   : std::nullopt,
      seed);
  if (trained.signatures.front().predict != policy_signature().predict) {
    file.refuse("a run of ppo, sac, shac or sapo");
  }
  const learn::Architecture& shape = trained.networks.front().architecture;
  if (shape.inputs != problem.observations + 1 || shape.outputs != problem.actions()) {
    file.fail(fmt::format(
        "{} is for another task: it takes {} observations to {} actions, and this has {} and {}",
        file.path(), shape.inputs - 1, shape.outputs, problem.observations, problem.actions()));
  }
  return std::move(trained.networks.front());
}

void report_policy(const learn::Network& policy, double step_time, Report& report) {
  training::report_trained({{policy}, {policy_signature()}, {}, step_time}, report);
}

}  // namespace lissom::kinds::tasks
