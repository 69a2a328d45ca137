#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/folder/layout.hpp"
#include "store/case_reader.hpp"
#include "store/published.hpp"

namespace lissom::runner {

struct StoredCase {
  Index number = 0;
  std::filesystem::path file;
  std::string group;
};

/// `only_case`, or else the cases of a finished run that did not fail, in order.
std::vector<StoredCase> find_cases(const Folder& folder, std::optional<Index> only_case);

/// Opens each file once.
inline void for_each_case(const std::vector<StoredCase>& cases,
                          const std::function<void(Index, const store::CaseReader&)>& visit) {
  for (auto next = cases.begin(); next != cases.end();) {
    const std::filesystem::path& path = next->file;
    const store::h5::Handle file = store::open_published(path);
    for (; next != cases.end() && next->file == path; ++next) {
      visit(next->number, store::CaseReader(file, next->group));
    }
  }
}

/// "circulation"; "start_x", "start_y", "start_z"; or numbered beyond three components.
inline std::string component_name(const store::StoredArray& array, Index component) {
  if (array.components == 1) return array.name;
  return array.name + '_' +
         (array.components <= 3 ? std::string(1, "xyz"[component]) : std::to_string(component));
}

/// A table for each set and one of the series: in the folder `out`, or with `to_file` as the file
/// `out` for the first set and as files beside it for the rest.
std::string export_csv(const std::vector<StoredCase>& cases, const std::filesystem::path& out,
                       bool to_file);

/// A file for each frame and each still set: in the folder `out`, or with `by_case` in a folder
/// for each case there.
std::string export_ply(const std::vector<StoredCase>& cases, const std::filesystem::path& out,
                       bool by_case);

/// A file for each frame, placed as by export_ply(). `format` is "obj" or "hair".
std::string export_curves(const std::vector<StoredCase>& cases, const std::string& format,
                          const std::filesystem::path& out, bool by_case);

/// The last frame alone, as the file `out`.
std::string export_last_curves(const StoredCase& only, const std::string& format,
                               const std::filesystem::path& out);

/// A folder that LagrangeBench's H5Dataset reads.
std::string export_lagrangebench(const Folder& run, std::optional<Index> only_case,
                                 const std::filesystem::path& out);

/// A folder that geoelements/gns reads. Without `pad`, a split's particle counts must be equal.
std::string export_gns(const Folder& run, std::optional<Index> only_case,
                       const std::filesystem::path& out, bool pad);

}  // namespace lissom::runner
