#include "store/case_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/text.hpp"
#include "store/connected.hpp"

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

/// A set is described by its group of fields or, if its points never move, of constants.
void write_sets(const h5::Handle& group, const SpooledCase& spooled) {
  const auto has = [&](const std::string& start) {
    return std::ranges::any_of(
        spooled.arrays, [&](const ArraySpec& array) { return array.path.starts_with(start); });
  };
  for (const ElementSet& set : spooled.sets) {
    std::string path = "fields/" + set.name;
    if (!has(path + '/')) {
      path = "constants/" + set.name;
      const auto is_constant = [&](const std::string& point) {
        return std::ranges::count(spooled.arrays, fmt::format("{}/{}", path, point),
                                  &ArraySpec::path) > 0;
      };
      const std::vector<std::string> needed =
          is_connected(set) ? std::vector<std::string>{connectivity_name} : set.points;
      if (needed.empty() || !std::ranges::all_of(needed, is_constant)) continue;
    }
    const h5::Handle described = h5::create_group(group, path);
    h5::set_text(described, "cell", set.cell);
    h5::set_text(described, "points", join(set.points, ","));
  }
}

/// Ranks take whole chains in turn. Where they outnumber the chains, those of one chain take its
/// pieces in turn. The pieces come in the order of the file, so a compressed chunk is written once.
std::vector<Piece> pieces_of_rank(const SpooledCase& spooled, SpoolReader& spools, int rank,
                                  int ranks) {
  std::vector<Place> ends;
  std::ranges::copy_if(spooled.last_pieces, std::back_inserter(ends), &Place::exists);
  const Index chains = std::ssize(ends);
  if (chains == 0) return {};
  std::vector<Piece> mine;
  for (Index chain = rank % chains; chain < chains; chain += ranks) {
    const Index takers = chains >= ranks ? 1 : (ranks - chain + chains - 1) / chains;
    std::vector<Piece> pieces = spools.list_pieces(ends[chain]);
    for (Index i = rank / chains; i < std::ssize(pieces); i += takers) {
      mine.push_back(std::move(pieces[i]));
    }
  }
  std::ranges::sort(mine, {},
                    [](const Piece& p) { return std::tie(p.frame, p.path, p.first_row); });
  return mine;
}

void copy_pieces(const std::vector<h5::Handle>& datasets, const SpooledCase& spooled,
                 SpoolReader& spools, const std::function<void()>& interrupt, int rank, int ranks) {
  for (const Piece& piece : pieces_of_rank(spooled, spools, rank, ranks)) {
    interrupt();
    const auto array = std::ranges::find(spooled.arrays, piece.path, &ArraySpec::path);
    expect(array != spooled.arrays.end(), "a piece belongs to an array of its case");
    const std::string values = spools.read_values(piece);
    expect(std::ssize(values) == array->row_bytes() / array->shape.at(1) * piece.rows,
           "every rank gives a field the same type and shape");
    h5::write_rows_of_frame(datasets[array - spooled.arrays.begin()], array->scalar, piece.frame,
                            piece.first_row, piece.rows, values.data());
  }
}

}  // namespace

void write_case(const h5::Handle& group, const SpooledCase& spooled, SpoolReader& spools,
                const std::function<void()>& interrupt, Pieces pieces) {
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
        pieces == Pieces::left
            ? h5::reserve_dataset(group, array.path, array.scalar, array.shape)
            : h5::create_dataset(group, array.path, array.scalar, array.shape, spooled.compress));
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
  if (pieces == Pieces::copied) copy_pieces(datasets, spooled, spools, interrupt, 0, 1);
  for (h5::Handle& dataset : datasets) dataset.close();
}

void write_pieces(const h5::Handle& group, const SpooledCase& spooled, SpoolReader& spools,
                  const std::function<void()>& interrupt, int rank, int ranks) {
  std::vector<h5::Handle> datasets;
  datasets.reserve(spooled.arrays.size());
  for (const ArraySpec& array : spooled.arrays) datasets.push_back(h5::open(group, array.path));
  copy_pieces(datasets, spooled, spools, interrupt, rank, ranks);
  for (h5::Handle& dataset : datasets) dataset.close();
}

}  // namespace lissom::store
