#include "runner/pipeline/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/resolve.hpp"
#include "formats/csv.hpp"
#include "runner/counters_file.hpp"
#include "runner/folder/results.hpp"
#include "runner/log.hpp"

namespace lissom::runner {
namespace {

using config::Node;
using config::Value;
using store::Attribute;
using store::Moments;

constexpr std::string_view time_prefix = "seconds/";

/// Lower is better.
using Rank = std::pair<double, double>;

struct Cell {
  std::string row;
  std::string column;
  /// The swept values among those two, which lead to the published value.
  std::vector<std::string> swept;
  /// The first value of each swept key among its cases.
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::vector<double>> values_by_seed;
  /// Of the best case so far, where the entry asks for that alone.
  std::map<std::string, Rank> rank_by_seed;
  /// The metrics of the entry's `beside`, in the cases that count.
  std::map<std::string, std::map<std::string, std::vector<double>>> besides_by_seed;

  /// Of the seeds' means.
  Moments over_seeds() const {
    std::vector<double> means;
    means.reserve(values_by_seed.size());
    for (const auto& [seed, values] : values_by_seed) {
      means.push_back(Moments::of(values.data(), std::ssize(values), 1).mean.front());
    }
    return Moments::of(means.data(), std::ssize(means), 1);
  }
};

const Attribute* find(const std::vector<Attribute>& attributes, const std::string& name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

/// Nothing where it is absent or not a number.
std::optional<double> metric_of(const store::CaseSummary& summary, const Value& name) {
  const Attribute* const metric = find(summary.metrics, name.text());
  const auto value = metric == nullptr ? std::nullopt : parse_real(metric->text);
  return value && !std::isnan(*value) ? value : std::nullopt;
}

std::vector<Value> besides_of(const Value& entry) {
  return entry.has("beside") ? entry["beside"].items() : std::vector<Value>{};
}

void add_case(const store::CaseSummary& summary, const Value& entry, Cell& cell) {
  const Attribute* const swept = find(summary.parameters, "seed");
  const std::string seed = swept == nullptr ? "" : swept->text;
  if (entry.has("best")) {
    constexpr double far = std::numeric_limits<double>::infinity();
    const Value best = entry["best"];
    const Rank rank{
        metric_of(summary, best["least"]).value_or(far),
        best.has("greatest") ? -metric_of(summary, best["greatest"]).value_or(-far) : 0};
    const auto [known, is_first] = cell.rank_by_seed.try_emplace(seed, rank);
    if (!is_first && rank >= known->second) return;
    known->second = rank;
    cell.values_by_seed.erase(seed);
    cell.besides_by_seed.erase(seed);
  }
  for (const Value& name : besides_of(entry)) {
    if (const auto value = metric_of(summary, name)) {
      cell.besides_by_seed[seed][name.text()].push_back(*value);
    }
  }
  if (const auto value = metric_of(summary, entry["metric"])) {
    cell.values_by_seed[seed].push_back(*value);
  }
}

void check_published(Node& published, int depth) {
  if (published.is_map() && depth < 2) {
    for (Node& item : published.items) check_published(item, depth + 1);
    return;
  }
  const std::string name = published.name;
  published = config::resolve(published, config::real("", "", ""), "a published value",
                              config::Extent::whole);
  published.name = name;
}

std::string published_value(const Value& entry, const Cell& cell) {
  const Node* node = entry.node().find("published");
  for (const std::string& label : cell.swept) {
    if (node == nullptr || !node->is_map()) break;
    const auto item = std::ranges::find_if(node->items, [&](const Node& other) {
      return other.name == label ||
             (parse_real(label) && parse_real(label) == parse_real(other.name));
    });
    node = item == node->items.end() ? nullptr : &*item;
  }
  return node == nullptr ? "" : node->text;
}

/// The one cell of an entry that asks for the time of a phase.
Cell time_cell(const Folder& stage, const Value& entry) {
  Cell cell;
  cell.row = entry["row"].text();
  cell.column = entry["column"].text();
  std::vector<std::string> names;
  for (const PhaseTotal& phase : read_phases(stage)) {
    if (phase.work <= 0) continue;
    names.push_back(std::string(time_prefix) + phase.name);
    if (entry["metric"].is(names.back())) cell.values_by_seed[""] = {phase.seconds / phase.work};
  }
  if (cell.values_by_seed.empty() && !names.empty()) {
    entry["metric"].refuse(
        fmt::format("one of {}. The stages are finished and stay so", join(names, ", ")));
  }
  return cell;
}

/// Failed cases and values that are not numbers are left out, but still make their cell, which may
/// then stay empty.
std::vector<Cell> gather_cells(const Folder& stage, const Value& entry) {
  if (entry["metric"].text().starts_with(time_prefix)) return {time_cell(stage, entry)};
  std::vector<Cell> cells;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  std::set<std::string> metrics;
  std::set<std::string> averaged;
  for_each_result(stage, [&](const store::CaseSummary& summary) {
    Cell key;
    for (const auto& [axis, label] :
         {std::pair{"row", &key.row}, std::pair{"column", &key.column}}) {
      const Attribute* const swept = find(summary.parameters, entry[axis].text());
      *label = swept == nullptr ? entry[axis].text() : swept->text;
      if (swept != nullptr) key.swept.push_back(*label);
    }
    const auto [position, is_new] = positions.try_emplace({key.row, key.column}, cells.size());
    if (is_new) cells.push_back(key);
    for (const Attribute& swept : summary.parameters) {
      const auto first = cells[position->second].parameters.try_emplace(swept.name, swept.text);
      if (first.first->second != swept.text) averaged.insert(swept.name);
    }
    if (summary.failed) return;
    for (const Attribute& metric : summary.metrics) metrics.insert(metric.name);
    add_case(summary, entry, cells[position->second]);
  });
  std::vector<Value> named = entry.has("best") ? entry["best"].items() : std::vector<Value>{};
  named.push_back(entry["metric"]);
  std::ranges::copy(besides_of(entry), std::back_inserter(named));
  for (const Value& name : named) {
    if (metrics.empty() || metrics.contains(name.text())) continue;
    name.refuse(fmt::format("one of {}. The stages are finished and stay so",
                            join({metrics.begin(), metrics.end()}, ", ")));
  }
  for (const std::string& own : {entry["row"].text(), entry["column"].text(), std::string("seed")})
    averaged.erase(own);
  if (!averaged.empty() && !entry.has("best")) {
    log_warning(
        fmt::format("the cells of {} are means over {}, which neither its row nor its column names",
                    entry.path(), join({averaged.begin(), averaged.end()}, ", ")));
  }
  return cells;
}

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ' + join(split(join(split(cell, '|'), "\\|"), '\n'), " ") + " |";
  }
  return line + '\n';
}

std::string ours(const Moments& moments) {
  if (moments.count == 0) return "failed";
  const std::string mean = fmt::format("{:.6g}", moments.mean.front());
  return moments.count == 1 ? mean : fmt::format("{} ± {:.2g}", mean, moments.deviation().front());
}

std::string note_of(const Value& entry, const Cell& cell) {
  std::vector<std::string> parts;
  for (const Value& name : besides_of(entry)) {
    Cell other;
    for (const auto& [seed, metrics] : cell.besides_by_seed) {
      if (metrics.contains(name.text())) other.values_by_seed[seed] = metrics.at(name.text());
    }
    if (other.values_by_seed.empty()) continue;
    parts.push_back(fmt::format("{} {:.6g}", name.text(), other.over_seeds().mean.front()));
  }
  if (entry.has("note")) parts.push_back(entry["note"].text());
  return join(parts, ", ");
}

void update(const std::filesystem::path& path, const std::string& text) {
  if (!std::filesystem::exists(path) || read_file(path) != text) write_file(path, text);
}

}  // namespace

void check_table(Node& table, const std::vector<std::string>& stages) {
  for (const Value& entry : Value(table, "table").items()) {
    if (std::ranges::count(stages, entry["stage"].text()) == 0) {
      entry["stage"].refuse("one of " + join(stages, ", "));
    }
    for (const char* key : {"best", "beside"}) {
      if (entry.has(key) && entry["metric"].text().starts_with(time_prefix))
        entry[key].fail(entry[key].path() + " is for a metric of cases, not for a stage's time");
    }
  }
  for (Node& entry : table.items) {
    if (Node* const published = entry.find("published")) check_published(*published, 0);
  }
}

std::string write_table(const Folder& folder, const Value& table) {
  std::string csv =
      formats::csv_line({"row", "column", "metric", "value", "std", "seeds", "published"});
  std::string markdown =
      markdown_row({"Row", "Column", "Metric", "Ours", "Seeds", "Published", "Note"}) +
      "|---|---|---|---|---|---|---|\n";
  for (const Value& entry : table.items()) {
    const std::string& metric = entry["metric"].text();
    for (const Cell& cell : gather_cells({folder.root / entry["stage"].text()}, entry)) {
      const Moments moments = cell.over_seeds();
      const auto exact = [&](double value) {
        return moments.count == 0 ? "" : Node::real(value, {}).text;
      };
      const std::string seeds = std::to_string(moments.count);
      const std::string published = published_value(entry, cell);
      csv += formats::csv_line({cell.row, cell.column, metric, exact(moments.mean.front()),
                                exact(moments.deviation().front()), seeds, published});
      markdown += markdown_row(
          {cell.row, cell.column, metric, ours(moments), seeds, published, note_of(entry, cell)});
    }
  }
  update(folder.table_csv(), csv);
  update(folder.table_markdown(), markdown);
  return markdown;
}

}  // namespace lissom::runner
