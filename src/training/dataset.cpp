#include "training/dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "store/as_input.hpp"

namespace lissom::training {
namespace h5 = store::h5;
namespace {

Index width_of(const h5::Handle& array) {
  const store::Shape shape = h5::shape_of(array);
  return store::product({shape.begin() + 1, shape.end()});
}

template <class T>
std::vector<T> read_all(const h5::Handle& parent, const std::string& path) {
  return h5::exists(parent, path) ? h5::read<T>(h5::open(parent, path)) : std::vector<T>{};
}

std::vector<Index> training_cases(const std::filesystem::path& file) {
  if (!store::is_dataset_index(file)) {
    store::open_input(file);
    throw InputError(fmt::format("{} is not the dataset.h5 of a sweep", file.string()));
  }
  if (std::filesystem::exists(std::filesystem::canonical(file).parent_path() / "unfinished")) {
    throw InputError(fmt::format("the run that writes {} is unfinished", file.string()));
  }
  std::vector<Index> cases = read_all<Index>(store::open_input(file), "splits/train");
  if (cases.empty()) {
    throw InputError(fmt::format("{} has no cases in a split named train", file.string()));
  }
  return cases;
}

/// 0 for a case without two evenly spaced frames.
double interval_of(const h5::Handle& group, Index even_frames) {
  if (even_frames < 2) return 0;
  const std::vector<double> times = h5::read<double>(h5::open(group, "time"), 0, 2);
  return times[1] - times[0];
}

class SplitTable final : public learn::Table {
 public:
  SplitTable(Selection selection, const std::string& split)
      : selection_(std::move(selection)),
        ahead_(selection_.looks_ahead() ? 1 : 0),
        shards_(selection_.file) {
    const h5::Handle index = store::open_input(selection_.file);
    const auto frames = read_all<Index>(index, ahead_ > 0 ? "index/even_frames" : "index/frames");
    for (const Index number : read_all<Index>(index, "splits/" + split)) {
      const Index rows = frames.at(number) - ahead_;
      if (rows < 1) continue;
      compare(shards_->open_case(number), number, rows + ahead_);
      for (Index first = 0; first < rows; first += selection_.page_rows) {
        places_.push_back({number, first});
        pages_.push_back(std::min(selection_.page_rows, rows - first));
      }
    }
  }

  SplitTable(const SplitTable&) = delete;
  SplitTable& operator=(const SplitTable&) = delete;

  ~SplitTable() override {
    const auto lock = store::lock_hdf5();
    shards_.reset();
  }

  int columns() const override { return static_cast<int>(selection_.columns()); }
  const std::vector<Index>& pages() const override { return pages_; }

  void read(Index page, std::span<double> rows) override {
    const auto lock = store::lock_hdf5();
    const auto [number, first] = places_[page];
    const h5::Handle group = shards_.value().open_case(number);
    const Index stride = columns();
    Index column = 0;
    for (const Source& source : selection_.sources) {
      const std::vector<double> values =
          h5::read<double>(open_source(group, number, source), first, pages_[page] + ahead_);
      for (Index row = 0; row < pages_[page]; ++row) {
        for (Index c = 0; c < source.columns; ++c) {
          const double value = sample(source, &values[row * source.columns + c]);
          if (!std::isfinite(value)) {
            refuse(number, fmt::format("has a value of {} that is not finite, near frame {}",
                                       source.path, first + row));
          }
          rows[row * stride + column + c] = value;
        }
      }
      column += source.columns;
    }
  }

 private:
  struct Place {
    Index case_number = 0;
    Index first_frame = 0;
  };

  [[noreturn]] void refuse(Index number, const std::string& problem) const {
    throw InputError(fmt::format("case {} of {} {}", number, selection_.file.string(), problem));
  }

  void compare(const h5::Handle& group, Index number, Index frames) const {
    for (const auto& [path, values] : selection_.shared.constants) {
      if (read_all<double>(group, path) == values) continue;
      refuse(number, fmt::format("differs from the first in {}, which trained_for names", path));
    }
    if (ahead_ == 0) return;
    const double expected = selection_.shared.frame_interval;
    const double interval = interval_of(group, frames);
    if (std::abs(interval - expected) <= 1e-9 * expected) return;
    refuse(number, fmt::format("has frames {} s apart, and the first {} s", interval, expected));
  }

  h5::Handle open_source(const h5::Handle& group, Index number, const Source& source) const {
    if (!h5::exists(group, source.path)) refuse(number, "has no " + source.path);
    h5::Handle array = h5::open(group, source.path);
    if (width_of(array) != source.columns) {
      refuse(number, fmt::format("has {} values of {} in a frame, and the first {}",
                                 width_of(array), source.path, source.columns));
    }
    return array;
  }

  double sample(const Source& source, const double* now) const {
    if (source.sampling == Sampling::same) return *now;
    const double next = now[source.columns];
    if (source.sampling == Sampling::next) return next;
    if (source.sampling == Sampling::change) return next - *now;
    return (next - *now) / selection_.shared.frame_interval;
  }

  Selection selection_;
  Index ahead_;
  std::optional<store::ShardReader> shards_;
  std::vector<Place> places_;
  std::vector<Index> pages_;
};

}  // namespace

bool Selection::looks_ahead() const {
  return std::ranges::any_of(sources, [](const Source& s) { return s.sampling != Sampling::same; });
}

Index Selection::columns() const {
  Index total = 0;
  for (const Source& source : sources) total += source.columns;
  return total;
}

DatasetSurvey survey_dataset(const std::filesystem::path& file) {
  const auto lock = store::lock_hdf5();
  const std::vector<Index> cases = training_cases(file);
  const h5::Handle index = store::open_input(file);
  const std::vector<Index> frames = read_all<Index>(index, "index/frames");
  const std::vector<Index> held_out = read_all<Index>(index, "splits/valid");
  store::ShardReader shards(file);
  DatasetSurvey survey;
  survey.validates = !held_out.empty();
  for (const Index number : held_out) shards.shard_of(number);
  for (const Index number : cases) {
    shards.shard_of(number);
    survey.training_frames += frames.at(number);
  }
  const h5::Handle group = shards.open_case(cases.front());
  survey.constants = h5::arrays_below(group, "constants");
  for (const char* folder : {"series", "fields"}) {
    for (const std::string& path : h5::arrays_below(group, folder)) {
      const bool ragged = path.starts_with("fields") &&
                          h5::exists(group, path.substr(0, path.rfind('/')) + "/offsets");
      const Index width = width_of(h5::open(group, path));
      if (!ragged && width > 0) survey.widths[path] = width;
    }
  }
  return survey;
}

Shared read_shared(const Selection& selection, const std::vector<std::string>& constants) {
  const auto lock = store::lock_hdf5();
  const std::vector<Index> cases = training_cases(selection.file);
  store::ShardReader shards(selection.file);
  Shared shared;
  for (const std::string& path : constants) {
    shared.constants[path] = read_all<double>(shards.open_case(cases.front()), path);
  }
  if (!selection.looks_ahead()) return shared;
  const auto frames = read_all<Index>(store::open_input(selection.file), "index/even_frames");
  const auto moving = std::ranges::find_if(cases, [&](Index c) { return frames.at(c) > 1; });
  if (moving == cases.end()) {
    throw InputError(
        fmt::format("no training case of {} has a next frame to predict", selection.file.string()));
  }
  shared.frame_interval = interval_of(shards.open_case(*moving), frames[*moving]);
  return shared;
}

std::unique_ptr<learn::Table> open_split(const Selection& selection, const std::string& split) {
  const auto lock = store::lock_hdf5();
  return std::make_unique<SplitTable>(selection, split);
}

}  // namespace lissom::training
