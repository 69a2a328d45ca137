#pragma once

// How tables spell numbers: decimal commas, Fortran exponents and the typographic minus.

#include <optional>
#include <string>
#include <string_view>

#include "base/index.hpp"
#include "formats/csv_source.hpp"

namespace lissom::formats {

/// The value of a cell in any of these spellings, which may be NaN or infinite. `usual` receives
/// the same number as parse_real reads it.
std::optional<double> parse_cell(std::string_view cell, std::string& usual);

std::size_t count_numbers(const Cells& cells);

/// Holds one file to one decimal mark, so that "1,234" is never taken for what it is not.
class DecimalMark {
 public:
  DecimalMark(const CsvSource& source, char delimiter) : source_(source), delimiter_(delimiter) {}

  /// Takes a cell that is a number. Refuses it if an earlier one had the other mark.
  void note(std::string_view cell, std::string_view column, Index line);
  /// Refuses the file if every mark in it could separate thousands, unless it is the mark that
  /// goes with the delimiter: a comma with semicolons, otherwise a point.
  void require_certain() const;

 private:
  const CsvSource& source_;
  char delimiter_;
  char mark_ = 0;
  bool certain_ = false;
  // The first cell that had a mark.
  std::string cell_;
  std::string column_;
  Index line_ = 0;
};

}  // namespace lissom::formats
