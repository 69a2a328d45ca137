#include "runner/work/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "comm/communicator.hpp"

namespace lissom::runner {
namespace {

using store::Attribute;
using store::Scalar;

ArrayView as_one_row(ArrayView values) {
  values.shape.insert(values.shape.begin(), 1);
  return values;
}

void add_name(std::string& names, const std::string& name) {
  if (names.empty()) {
    names = name;
  } else if (names.find(name) == std::string::npos) {
    names += " + " + name;
  }
}

}  // namespace

Recorder::Recorder(const PreparedCase& prepared, Communicator& ranks, store::SpoolWriter* spool,
                   Index buffer_bytes)
    : prepared_(prepared), ranks_(ranks), spool_(spool), buffer_bytes_(buffer_bytes) {
  recorded_.summary.number = prepared.number;
  recorded_.summary.parameters = prepared.parameters;
  recorded_.compress = prepared.compress;
  if (prepared.scene) recorded_.sets = prepared.scene->outline.sets;
  append("time", "s", {Scalar::float64, {0}});
  append("step", "1", {Scalar::int64, {0}});
}

void Recorder::resume(store::SpooledCase recorded) {
  recorded_ = std::move(recorded);
  buffer_.assign(recorded_.arrays.size(), {});
}

void Recorder::sign(const std::string& build, const std::string& device) {
  add_name(recorded_.summary.build, build);
  add_name(recorded_.summary.device, device);
}

Index Recorder::append(const std::string& path, std::string_view unit, const ArrayView& rows) {
  if (spool_ == nullptr) return 0;
  auto array = std::ranges::find(recorded_.arrays, path, &store::ArraySpec::path);
  if (array == recorded_.arrays.end()) {
    array = recorded_.arrays.insert(array, {path, std::string(unit), rows.scalar, rows.shape});
    array->shape.front() = 0;
    buffer_.emplace_back();
  }
  expect(array->scalar == rows.scalar && std::equal(array->shape.begin() + 1, array->shape.end(),
                                                    rows.shape.begin() + 1, rows.shape.end()),
         "an array keeps its type and the shape of its rows");
  const Index bytes = rows.shape.front() * array->row_bytes();
  if (bytes > 0) {
    buffer_[array - recorded_.arrays.begin()].append(static_cast<const char*>(rows.data), bytes);
  }
  buffered_ += bytes;
  return array->shape.front() += rows.shape.front();
}

void Recorder::begin_frame(Index step) {
  const double time = static_cast<double>(step) * prepared_.schedule.dt;
  append("time", "s", {Scalar::float64, {1}, &time});
  append("step", "1", {Scalar::int64, {1}, &step});
  ++recorded_.summary.frames;
  if (prepared_.schedule.is_regular_frame(step)) ++recorded_.summary.even_frames;
}

bool Recorder::wants(std::string_view field) const {
  return std::ranges::find(prepared_.fields, field, &FieldOutline::name) != prepared_.fields.end();
}

void Recorder::append_offset(const std::string& set, Index total) {
  const std::string path = fmt::format("fields/{}/offsets", set);
  const Index zero = 0;
  Index known = append(path, "1", {Scalar::int64, {0}});
  if (known == 0) known = append(path, "1", {Scalar::int64, {1}, &zero});
  // The first field of the set in each frame adds the frame's end.
  if (known == recorded_.summary.frames) append(path, "1", {Scalar::int64, {1}, &total});
}

template <class Real>
void Recorder::measure(std::string_view name, const ArrayView& values) {
  const Index count = store::product(values.shape);
  const Index components = values.shape.size() > 1 ? values.shape.back() : 1;
  const auto* const first = static_cast<const Real*>(values.data);
  store::Moments moments = store::Moments::of(first, count / components, components);
  moments.field = name;
  store::pool(recorded_.summary.moments, moments);

  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (fault_ || std::ranges::all_of(moments.mean, is_finite)) return;
  const Index at = std::find_if_not(first, first + count, is_finite) - first;
  if (at < count) {
    fault_ = fmt::format("{} is not finite at element {}", name, at * values.shape.front() / count);
  }
}

void Recorder::field(std::string_view name, std::string_view unit, const ArrayView& values) {
  if (spool_ == nullptr || !wants(name)) return;
  const auto set =
      std::ranges::find(recorded_.sets, name.substr(0, name.find('/')), &store::ElementSet::name);
  expect(set != recorded_.sets.end(), "a field belongs to a set of the outline");
  const std::string path = fmt::format("fields/{}", name);
  if (set->count_changes) {
    append_offset(set->name, append(path, unit, values));
  } else {
    append(path, unit, as_one_row(values));
  }
  if (values.scalar == Scalar::float32) measure<float>(name, values);
  if (values.scalar == Scalar::float64) measure<double>(name, values);
}

void Recorder::field_share(std::string_view name, std::string_view unit, const ArrayView& mine,
                           Index total_rows) {
  if (!wants(name)) return;
  const std::vector<Index> shares = row_shares(total_rows, ranks_.size());
  expect(mine.shape.front() == shares[ranks_.rank() + 1] - shares[ranks_.rank()],
         "a rank hands in the rows that row_shares gives it");
  const auto* const first = static_cast<const char*>(mine.data);
  const Index bytes = store::product(mine.shape) * store::size_of(mine.scalar);
  std::string all;
  for (const std::string& part : gather(ranks_, {first, first + bytes})) all += part;
  ArrayView whole{mine.scalar, mine.shape, all.data()};
  whole.shape.front() = total_rows;
  field(name, unit, whole);
}

void Recorder::series(std::string_view name, std::string_view unit, const ArrayView& values) {
  append(fmt::format("series/{}", name), unit, as_one_row(values));
}

void Recorder::constant(std::string_view name, std::string_view unit, const ArrayView& values) {
  append(fmt::format("constants/{}", name), unit,
         values.shape.empty() ? as_one_row(values) : values);
}

void Recorder::metric(std::string_view name, double value) {
  recorded_.summary.metrics.push_back(
      {std::string(name), Attribute::Form::real, config::Node::real(value, {}).text});
}

void Recorder::count(std::string_view name, Index value) {
  recorded_.summary.metrics.push_back(
      {std::string(name), Attribute::Form::integer, std::to_string(value)});
}

const store::SpooledCase& Recorder::flush() {
  if (buffered_ > 0) recorded_.last_block = spool_->append(recorded_.last_block, buffer_);
  for (std::string& bytes : buffer_) bytes.clear();
  buffered_ = 0;
  return recorded_;
}

void Recorder::finish(const std::optional<std::string>& failure) {
  if (spool_ == nullptr) return;
  if (prepared_.redraws) count("redraws", *prepared_.redraws);
  recorded_.summary.failed = failure.has_value();
  recorded_.summary.message = failure.value_or("");
  spool_->finish(flush());
}

}  // namespace lissom::runner
