#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.hpp"

namespace lissom::formats {

/// Finite numbers from the named columns of a user's table.
struct NumberTable {
  /// Row by row, in the order in which the columns were asked for.
  std::vector<double> values;
  /// The line of the file that each row came from, counted from 1.
  std::vector<Index> lines;
};

/// Throws an InputError naming the file, line and column of anything that cannot be read for sure.
/// In the last `gappy` columns a cell may be empty, nan or NA, which gives NaN.
NumberTable read_numbers(const std::filesystem::path& path, const std::vector<std::string>& columns,
                         std::size_t gappy = 0);

/// What a table of numbers offers, for a reader with columns that may be absent.
struct TableColumns {
  /// Those of the names asked about that the header has. Empty without a header.
  std::vector<std::string> named;
  /// Of the header, or else of the first row.
  std::size_t width = 0;
};

/// The first two names are those that every header has.
TableColumns find_columns(const std::filesystem::path& path, const std::vector<std::string>& names);

/// Every column of a table that has a header, as text.
struct TextTable {
  std::vector<std::string> header;
  Index header_line = 0;
  /// As wide as the header. A number with a decimal comma or a Fortran exponent is rewritten in
  /// the usual form.
  std::vector<std::vector<std::string>> rows;
  std::vector<Index> lines;
};

TextTable read_table(const std::filesystem::path& path);

/// One line of CSV, quoted where needed, with its line end.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace lissom::formats
