#include "store/case_writer.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace lissom::store {
namespace {

double number_in(std::string_view text) {
  return parse_real(trim(text)).value_or(std::numeric_limits<double>::quiet_NaN());
}

void write_attributes(const h5::Handle& group, const std::vector<Attribute>& attributes) {
  for (const auto& [name, form, text] : attributes) {
    if (form == Attribute::Form::integer) {
      h5::set_number<Index>(group, name, std::stoll(text));
    } else if (form == Attribute::Form::real) {
      h5::set_number(group, name, number_in(text));
    } else if (form == Attribute::Form::reals) {
      const std::vector<std::string> parts = split(text.substr(1, text.size() - 2), ',');
      std::vector<double> numbers(parts.size());
      std::ranges::transform(parts, numbers.begin(), number_in);
      h5::set_numbers(group, name, Scalar::float64, {std::ssize(numbers)}, numbers.data());
    } else {
      h5::set_text(group, name, text);
    }
  }
}

void write_sets(const h5::Handle& group, const SpooledCase& spooled) {
  for (const ElementSet& set : spooled.sets) {
    const std::string path = "fields/" + set.name;
    const auto in_set = [&](const ArraySpec& array) { return array.path.starts_with(path + '/'); };
    if (std::ranges::none_of(spooled.arrays, in_set)) continue;
    const h5::Handle fields = h5::create_group(group, path);
    h5::set_text(fields, "cell", set.cell);
    h5::set_text(fields, "points", join(set.points, ","));
  }
}

}  // namespace

void write_case(const h5::Handle& group, const SpooledCase& spooled, SpoolReader& spools,
                const std::function<void()>& interrupt) {
  const CaseSummary& summary = spooled.summary;
  const std::array<std::string, case_attributes.size()> texts{summary.status(), summary.message,
                                                              summary.build, summary.device};
  for (std::size_t i = 0; i < texts.size(); ++i) h5::set_text(group, case_attributes[i], texts[i]);
  write_attributes(h5::create_group(group, "parameters"), summary.parameters);
  write_attributes(h5::create_group(group, "metrics"), summary.metrics);
  write_sets(group, spooled);

  std::vector<h5::Handle> datasets;
  for (const ArraySpec& array : spooled.arrays) {
    datasets.push_back(
        h5::create_dataset(group, array.path, array.scalar, array.shape, spooled.compress));
    h5::set_text(datasets.back(), "units", array.units);
  }
  std::vector<Index> written(datasets.size());
  spools.for_each_block(spooled.last_block, [&](const Block& block) {
    interrupt();
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (block[i].empty()) continue;
      const ArraySpec& array = spooled.arrays.at(i);
      const Index rows = std::ssize(block[i]) / array.row_bytes();
      h5::write_rows(datasets[i], array.scalar, written[i], rows, block[i].data());
      written[i] += rows;
    }
  });
  for (h5::Handle& dataset : datasets) dataset.close();
}

}  // namespace lissom::store
