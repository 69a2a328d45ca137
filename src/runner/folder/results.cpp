#include "runner/folder/results.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "formats/csv.hpp"
#include "runner/plan/splits.hpp"
#include "store/dataset_index.hpp"

namespace lissom::runner {
namespace {

using store::Attribute;
using store::CaseSummary;

void write_index(const Folder& folder, const Experiment& experiment,
                 const store::FileHeader& header, const Manifest& manifest) {
  store::DatasetIndex index;
  index.shards = store::list_shards(folder.shards());
  std::vector<double> shares;
  for (const config::Value& share : experiment["dataset"]["split"].items()) {
    shares.push_back(share.real());
    index.splits.emplace_back(share.node().name, std::vector<Index>());
  }
  const Sweep& sweep = experiment.sweep();
  const std::vector<int> split_of =
      split_cases(shares, sweep.points(), sweep.samples(), manifest.first_sample_by_case,
                  experiment["seed"].integer());
  for_each_result(folder, [&](const CaseSummary& summary) {
    index.frames.push_back(summary.frames);
    index.even_frames.push_back(summary.even_frames);
    if (summary.failed) return;
    auto& [name, cases] = index.splits[split_of.at(summary.number)];
    cases.push_back(summary.number);
    if (name != "train") return;
    for (const store::Moments& moments : summary.moments) store::pool(index.moments, moments);
  });
  store::write_dataset_index(folder.dataset(), Folder::shards_name, index, header,
                             folder.unfinished());
}

void add_cells(std::vector<std::string>& cells, const std::vector<std::string>& columns,
               const std::vector<Attribute>& values) {
  for (const std::string& column : columns) {
    const auto value = std::ranges::find(values, column, &Attribute::name);
    cells.push_back(value == values.end() ? "" : value->text);
  }
}

void write_table(const Folder& folder, const std::vector<std::string>& keys,
                 const std::vector<std::string>& metrics) {
  std::vector<std::string> header{"case", "status"};
  header.insert(header.end(), keys.begin(), keys.end());
  for (const std::string& metric : metrics) {
    header.push_back(std::ranges::count(keys, metric) == 0 ? metric : "metrics." + metric);
  }
  header.emplace_back("message");

  const Draft draft(folder.results(), folder.unfinished());
  {
    constexpr std::size_t buffer_bytes = 1 << 20;
    const File file(draft.path(), File::Mode::create);
    std::string text = formats::csv_line(header);
    for_each_result(folder, [&](const CaseSummary& summary) {
      std::vector<std::string> cells{std::to_string(summary.number), summary.status()};
      add_cells(cells, keys, summary.parameters);
      add_cells(cells, metrics, summary.metrics);
      cells.push_back(summary.message);
      text += formats::csv_line(cells);
      if (text.size() > buffer_bytes) file.write(std::exchange(text, {}));
    });
    file.write(text);
  }
  draft.publish();
}

}  // namespace

void require_sound_shards(const Folder& folder) {
  for (const store::Shard& shard : store::list_shards(folder.shards())) {
    try {
      store::open_published(folder.shards() / shard.file_name());
    } catch (const MachineError& error) {
      throw MachineError(
          std::string(error.what()) +
          "; if it is damaged, remove it and run the same command to compute it again");
    }
  }
}

void for_each_result(const Folder& folder, const std::function<void(const CaseSummary&)>& visit) {
  const std::vector<store::Shard> shards = store::list_shards(folder.shards());
  if (shards.empty()) store::for_each_summary(folder.trajectory(), visit);
  for (const store::Shard& shard : shards) {
    store::for_each_summary(folder.shards() / shard.file_name(), visit);
  }
}

void write_results(const Folder& folder, const Experiment& experiment,
                   const store::FileHeader& header, Manifest& manifest) {
  require_sound_shards(folder);
  std::vector<std::string> metrics;
  manifest.failed.clear();
  for_each_result(folder, [&](const CaseSummary& summary) {
    if (summary.failed) manifest.failed.push_back(summary.number);
    for (const Attribute& metric : summary.metrics) {
      if (std::ranges::count(metrics, metric.name) == 0) metrics.push_back(metric.name);
    }
  });
  write_table(folder, experiment.sweep().keys(), metrics);
  if (experiment.is_dataset()) write_index(folder, experiment, header, manifest);
}

}  // namespace lissom::runner
