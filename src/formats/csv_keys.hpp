#pragma once

#include "formats/csv_source.hpp"

namespace lissom::formats {

/// The header of a table of text, whose names are keys such as time.dt.
struct KeyHeader {
  Line line;
  /// Of the rows.
  char delimiter = ',';
  Cells names;
};

/// Tells the header from titles by its shape. A wrong choice loses nothing in silence, since
/// whoever reads the table knows which keys are valid.
KeyHeader find_key_header(const CsvSource& source);

}  // namespace lissom::formats
