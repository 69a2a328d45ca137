#pragma once

// The frames of a Lissom dataset as the rows of a table.

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "learn/table.hpp"

namespace lissom::training {

/// In the row of frame t: y[t], y[t + 1], their difference, or that over the time between them.
/// In the order of the key's words.
enum class Sampling : unsigned char { same, next, change, rate };

/// A series, or a field of fixed count, with all values of a frame side by side.
struct Source {
  /// Within a case: "series/action".
  std::string path;
  Sampling sampling = Sampling::same;
  Index columns = 0;
};

/// What every case must agree on.
struct Shared {
  /// By path.
  std::map<std::string, std::vector<double>> constants;
  /// [s]; 0 if no source looks ahead.
  double frame_interval = 0;
};

struct Selection {
  std::filesystem::path file;
  std::vector<Source> sources;
  Shared shared;
  /// The most frames in a page.
  Index page_rows = 1;

  bool looks_ahead() const;
  Index columns() const;
};

/// What a dataset's index and its first training case tell.
struct DatasetSurvey {
  /// Values in a frame, by the path of each array that can be a source.
  std::map<std::string, Index> widths;
  /// The paths below constants/.
  std::vector<std::string> constants;
  Index training_frames = 0;
  bool validates = false;
};

/// These throw an InputError for a file that is no finished dataset with cases to train on.
DatasetSurvey survey_dataset(const std::filesystem::path& file);
Shared read_shared(const Selection& selection, const std::vector<std::string>& constants);

/// Without pages if there is no such split. This and the table's `read` throw an InputError that
/// names a case which differs from the selection or holds a value that is not finite.
std::unique_ptr<learn::Table> open_split(const Selection& selection, const std::string& split);

}  // namespace lissom::training
