#include "formats/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "runner/export/writers.hpp"
#include "store/connected.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

using Arrays = std::vector<store::StoredArray>;

/// A CSV file that appears when it is whole.
struct Table {
  Table(std::string table_name, const fs::path& target, std::string first_line)
      : name(std::move(table_name)),
        path(target),
        header(std::move(first_line)),
        draft(target),
        file(draft.path(), File::Mode::create) {
    file.write(header);
  }

  std::string name;
  fs::path path;
  std::string header;
  Draft draft;
  File file;
};

std::string header_of(std::vector<std::string> columns, const Arrays& arrays) {
  for (const store::StoredArray& array : arrays) {
    for (Index c = 0; c < array.components; ++c) columns.push_back(component_name(array, c));
  }
  return formats::csv_line(columns);
}

/// Each number has the fewest digits that give it back in its own precision.
void add_row(std::string& text, const Arrays& arrays,
             const std::vector<std::vector<double>>& values, Index row) {
  for (std::size_t a = 0; a < arrays.size(); ++a) {
    for (Index c = 0; c < arrays[a].components; ++c) {
      const double value = values[a][row * arrays[a].components + c];
      if (arrays[a].scalar == store::Scalar::float32) {
        fmt::format_to(std::back_inserter(text), ",{}", static_cast<float>(value));
      } else {
        fmt::format_to(std::back_inserter(text), ",{}", value);
      }
    }
  }
  text += '\n';
}

/// A row for each element of a frame, which begins with the cells `start`.
std::string element_rows(const store::CaseReader& stored, const store::StoredSet& set,
                         const Arrays& arrays, Index frame, const std::string& start) {
  std::vector<std::vector<double>> values;
  for (const store::StoredArray& array : arrays) values.push_back(stored.read(set, array, frame));
  std::string text;
  for (Index element = 0; element < set.count(frame); ++element) {
    fmt::format_to(std::back_inserter(text), "{},{}", start, element);
    add_row(text, arrays, values, element);
  }
  return text;
}

class Tables {
 public:
  Tables(fs::path out, bool to_file) : out_(std::move(out)), to_file_(to_file) {}

  void add_case(Index number, const store::CaseReader& stored) {
    const auto frame_cells = [&](Index frame) {
      return fmt::format("{},{},{},{}", number, frame, stored.steps()[frame],
                         stored.times()[frame]);
    };
    const Index frames = std::ssize(stored.times());
    for (const store::StoredSet& set : stored.sets()) {
      const Arrays arrays = points_first(set);
      const File& file = file_for(
          set.name, header_of({"case", "frame", "step", "time", "element"}, arrays), number);
      for (Index frame = 0; frame < frames; ++frame)
        file.write(element_rows(stored, set, arrays, frame, frame_cells(frame)));
    }
    std::vector<std::vector<double>> values;
    for (const store::StoredArray& series : stored.series()) values.push_back(stored.read(series));
    std::string text;
    for (Index frame = 0; frame < frames; ++frame) {
      text += frame_cells(frame);
      add_row(text, stored.series(), values, frame);
    }
    file_for("series", header_of({"case", "frame", "step", "time"}, stored.series()), number)
        .write(text);
    for (const store::StoredSet& set : stored.still_sets()) {
      const Arrays arrays = points_first(set);
      file_for(set.name, header_of({"case", "element"}, arrays), number)
          .write(element_rows(stored, set, arrays, 0, std::to_string(number)));
    }
    for (const store::StoredSet& set : stored.connected_sets()) add_corners(number, stored, set);
  }

  std::string publish() const {
    std::vector<std::string> paths;
    for (const Table& table : tables_) {
      table.draft.publish();
      paths.push_back(table.path.string());
    }
    return join(paths, ", ");
  }

 private:
  void add_corners(Index number, const store::CaseReader& stored, const store::StoredSet& set) {
    const Index corners = store::corners_of(set);
    std::vector<std::string> columns{"case", "element"};
    for (Index k = 0; k < corners; ++k) columns.push_back(fmt::format("node_{}", k));
    const std::vector<Index> nodes = stored.connectivity(set);
    std::string text;
    for (Index cell = 0; cell < std::ssize(nodes) / corners; ++cell) {
      text += fmt::format("{},{}", number, cell);
      for (Index k = 0; k < corners; ++k) text += fmt::format(",{}", nodes[cell * corners + k]);
      text += '\n';
    }
    file_for(set.name + "_connectivity", formats::csv_line(columns), number).write(text);
  }

  static Arrays points_first(const store::StoredSet& set) {
    Arrays arrays = set.arrays;
    std::ranges::stable_sort(arrays, {}, [&](const store::StoredArray& array) {
      return std::ranges::find(set.points, array.name) - set.points.begin();
    });
    return arrays;
  }

  const File& file_for(const std::string& name, const std::string& header, Index number) {
    const auto known = std::ranges::find(tables_, name, &Table::name);
    if (known != tables_.end() && known->header != header) {
      throw InputError(fmt::format(
          "case {} has other fields in {} than the cases before it; export it alone with --case",
          number, name));
    }
    if (known != tables_.end()) return known->file;
    fs::path path = out_ / (name + ".csv");
    if (to_file_) path = tables_.empty() ? out_ : fs::path(out_).replace_extension(name + ".csv");
    return tables_.emplace_back(name, path, header).file;
  }

  fs::path out_;
  bool to_file_;
  std::deque<Table> tables_;
};

}  // namespace

std::string export_csv(const std::vector<StoredCase>& cases, const fs::path& out, bool to_file) {
  Tables tables(out, to_file);
  for_each_case(cases, [&](Index number, const store::CaseReader& stored) {
    tables.add_case(number, stored);
  });
  return tables.publish();
}

}  // namespace lissom::runner
