#pragma once

#include <string>
#include <vector>

#include "formats/csv_source.hpp"

namespace lissom::formats {

/// Where a table of numbers keeps the columns that were asked for.
struct Layout {
  /// The header if the scan must step over one; otherwise the first row.
  Line start;
  bool starts_with_header = false;
  char delimiter = ',';
  /// Cells in each row.
  std::size_t width = 0;
  /// The line that names the columns; 0 if none does.
  Index header_line = 0;
  /// For each column asked for, its place in a row.
  std::vector<std::size_t> places;
};

/// Tells titles, comments, the header and the first row apart, or refuses the file.
Layout find_layout(const CsvSource& source, const std::vector<std::string>& columns);

}  // namespace lissom::formats
