#include "runner/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/export/writers.hpp"
#include "runner/folder/manifest.hpp"
#include "runner/folder/results.hpp"
#include "runner/log.hpp"
#include "store/case_files.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

/// An export replaces earlier exports, but never a file of a run.
void refuse_files_of_a_run(const fs::path& out) {
  const fs::path target = fs::weakly_canonical(fs::absolute(out));
  for (const fs::path& root : {target.parent_path(), target.parent_path().parent_path()}) {
    const Folder run{root};
    if (!fs::exists(run.manifest())) continue;
    std::vector<fs::path> own = run.products();
    own.insert(own.end(),
               {run.manifest(), run.config(), run.log(), run.shards(), root / Folder::inputs_name});
    if (std::ranges::count(own, target) + std::ranges::count(own, target.parent_path()) > 0) {
      throw InputError(fmt::format("{} belongs to the run in {}; choose another -o", out.string(),
                                   root.string()));
    }
  }
}

}  // namespace

std::vector<StoredCase> find_cases(const Folder& folder, std::optional<Index> only_case) {
  const Manifest manifest = read_manifest(folder);
  std::vector<StoredCase> cases;
  if (fs::exists(folder.trajectory())) {
    for_each_result(folder, [&](const store::CaseSummary& summary) {
      cases.push_back({summary.number, folder.trajectory(), "."});
    });
  } else if (!fs::exists(folder.dataset())) {
    throw InputError(fmt::format(
        "{} holds no finished trajectory or dataset{}", folder.root.string(),
        manifest.children.empty() ? "" : "; try its folder " + manifest.children.front()));
  }
  Index end = cases.empty() ? 0 : cases.front().number + 1;
  for (const store::Shard& shard : store::list_shards(folder.shards())) {
    end = shard.last + 1;
    for (Index number = shard.first; number < end; ++number) {
      if (only_case ? number == *only_case : !std::ranges::binary_search(manifest.failed, number)) {
        cases.push_back({number, folder.shards() / shard.file_name(), store::case_path(number)});
      }
    }
  }
  if (only_case && (cases.empty() || cases.front().number != *only_case)) {
    throw InputError(fmt::format("{} has no case {}; its last is {}", folder.root.string(),
                                 *only_case, end - 1));
  }
  if (cases.empty())
    throw InputError(
        fmt::format("every case in {} failed; name one with --case", folder.root.string()));
  return cases;
}

std::vector<std::string> export_formats() {
  return {"lagrangebench", "gns", "csv", "ply", "obj", "hair", "vtkhdf"};
}

std::string export_run(const Folder& folder, const std::string& format, const fs::path& out,
                       std::optional<Index> only_case, bool pad) {
  if (pad && format != "gns" && format != "lagrangebench")
    throw InputError(fmt::format("--format {} has no use for --pad", format));
  const std::vector<StoredCase> cases = find_cases(folder, only_case);
  refuse_files_of_a_run(out);
  if (fs::exists(folder.unfinished())) {
    log_warning(fmt::format("{} is still gaining cases; only those that are packed are exported",
                            folder.root.string()));
  }
  const bool is_curves = format == "obj" || format == "hair";
  const bool to_file = format == "vtkhdf" || ((format == "csv" || is_curves) &&
                                              lower_case(out.extension().string()) == '.' + format);
  if (fs::exists(out) && fs::is_directory(out) == to_file) {
    throw InputError(fmt::format("{} is a {}; expected a {} for --format {}", out.string(),
                                 to_file ? "folder" : "file", to_file ? "file" : "folder", format));
  }
  if (format == "lagrangebench")
    return fmt::format("{} in {}", export_lagrangebench(folder, only_case, out), out.string());
  if (format == "gns")
    return fmt::format("{} in {}", export_gns(folder, only_case, out, pad), out.string());
  const bool several = !only_case && fs::exists(folder.dataset());
  if (to_file && format != "csv" && several) {
    throw InputError(fmt::format("{} is a dataset, and {} file holds one case; name it with --case",
                                 folder.root.string(), format == "obj" ? "an obj" : "a " + format));
  }
  if (is_curves) {
    return to_file ? export_last_curves(cases.front(), format, out)
                   : export_curves(cases, format, out, several);
  }
  fs::create_directories(to_file ? fs::absolute(out).parent_path() : out);
  if (format == "vtkhdf") {
    store::copy_as_trajectory(cases.front().file, cases.front().group, out);
    return out.string();
  }
  return format == "csv" ? export_csv(cases, out, to_file) : export_ply(cases, out, several);
}

}  // namespace lissom::runner
