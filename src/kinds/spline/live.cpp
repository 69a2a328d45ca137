#include "kinds/spline/live.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lissom::kinds::splines {
namespace {

using Cells = std::vector<std::string>;

/// One kind of delimiter to a line, so that a decimal comma is never taken for one.
Cells cells_of(std::string line) {
  char delimiter = ' ';
  if (line.find(',') != std::string::npos) delimiter = ',';
  if (line.find(';') != std::string::npos) delimiter = ';';
  std::ranges::replace(line, '\t', ' ');
  Cells cells;
  for (const std::string& part : split(trim(line), delimiter)) {
    std::string_view cell = trim(part);
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
    if (delimiter != ' ' || !cell.empty()) cells.push_back(lower_case(cell));
  }
  if (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

std::string LiveSamples::place() const { return fmt::format("standard input, line {}", line_); }

void LiveSamples::read_header(const Cells& cells) {
  for (const std::string& name : Columns::known()) {
    if (std::ranges::count(cells, name) < 2) continue;
    throw InputError(fmt::format("{}: the header has the column {} twice", place(), name));
  }
  header_ = cells;
  columns_.emplace(cells, cells.size(), place());
}

std::optional<Cells> LiveSamples::next_row() {
  while (std::optional<std::string> line = lines_.next()) {
    ++line_;
    if (line->size() > InputLines::longest) {
      throw InputError(
          fmt::format("{} is longer than {} characters", place(), InputLines::longest));
    }
    if (line_ == 1 && line->starts_with("\xEF\xBB\xBF")) line->erase(0, 3);
    const bool is_comment = trim(*line).starts_with('#');
    Cells cells = cells_of(is_comment ? line->substr(line->find('#') + 1) : *line);
    const auto has = [&](const char* name) { return std::ranges::count(cells, name) > 0; };
    if (!columns_ && has("x") && has("y") && has("z")) {
      read_header(cells);
    } else if (!is_comment && !std::ranges::all_of(cells, &std::string::empty)) {
      return cells;
    }
  }
  return std::nullopt;
}

void LiveSamples::add(const Cells& cells) {
  if (!columns_) {
    columns_.emplace(Cells(), cells.size(), place());
    header_ = columns_->names();
  }
  if (cells.size() != header_.size()) {
    throw InputError(fmt::format("{} has {}; expected {}", place(),
                                 counted(std::ssize(cells), "column"),
                                 excerpt(join(header_, ", "))));
  }
  std::vector<double> row;
  for (const std::string& name : columns_->names()) {
    const std::string& cell = cells[std::ranges::find(header_, name) - header_.begin()];
    const std::optional<double> number = parse_real(cell);
    if (!number || !std::isfinite(*number)) {
      throw InputError(fmt::format("{}: column {} is \"{}\"; expected a finite number", place(),
                                   name, excerpt(cell)));
    }
    row.push_back(*number);
  }
  Origin& origin = origins_.at(0);
  const double has_attitudes = columns_->has_attitudes() ? 1 : 0;
  if (samples_.empty()) {
    origin = {tracker_.starts_at_first ? row[0] : tracker_.converter.time_origin, has_attitudes};
  } else if (origin.has_attitudes != has_attitudes) {
    throw InputError(place() +
                     ": only one of this input and that before the restart has attitudes");
  }
  Converter converter = tracker_.converter;
  converter.time_origin = origin.time;
  const Sample sample = converter.sample(*columns_, row, place());
  if (samples_.empty()) tracker_.require_use(*columns_, sample, duration_, place());
  if (last_) converter.require_order(*last_, sample, place());
  last_ = sample;
  if (samples_.empty() || sample.time > samples_.back().time) samples_.push_back(sample);
}

Input LiveSamples::reach(double time, double keep) {
  bool has_waited = false;
  while (samples_.empty() || samples_.back().time < time) {
    const std::optional<Cells> cells = next_row();
    if (cells) {
      add(*cells);
    } else if (lines_.has_ended()) {
      return Input::ended;
    } else if (std::exchange(has_waited, true)) {
      return Input::pending;
    } else {
      lines_.wait();
    }
    while (samples_.size() > 1 && samples_[1].time <= keep) samples_.erase(samples_.begin());
  }
  return Input::reached;
}

void LiveSamples::visit_state(State& state) {
  state.visit("live.samples", samples_);
  state.visit("live.origin", origins_);
}

}  // namespace lissom::kinds::splines
