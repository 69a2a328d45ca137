#include "formats/csv_spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lissom::formats {
namespace {

constexpr std::string_view minus_sign = "\u2212";
constexpr std::string_view no_break_space = "\u00A0";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view without_padding(std::string_view cell) {
  cell = trim(cell);
  while (cell.starts_with(no_break_space)) cell = trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space)) {
    cell = trim(cell.substr(0, cell.size() - no_break_space.size()));
  }
  return cell;
}

/// Fortran leaves out the letter of an exponent that has three digits: 0.1234-100.
void restore_exponent_letter(std::string& number) {
  if (number.size() < 7 || number.find('.') > 2) return;
  const std::size_t sign = number.size() - 4;
  if ((number[sign] == '-' || number[sign] == '+') && is_digit(number[sign - 1]) &&
      number[sign + 1] != '0') {
    number.insert(sign, 1, 'e');
  }
}

/// One to three digits, the mark, and three digits more.
bool could_separate_thousands(std::string_view cell, char mark) {
  cell = without_padding(cell);
  cell.remove_prefix(std::min(cell.find_first_of("0123456789.,"), cell.size()));
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         std::ranges::all_of(cell.substr(at + 1), is_digit);
}

std::string_view name_of(char mark) { return mark == ',' ? "comma" : "point"; }

}  // namespace

std::optional<double> parse_cell(std::string_view cell, std::string& usual) {
  cell = without_padding(cell);
  if (cell.ends_with(',')) return std::nullopt;
  usual.resize(cell.size());
  std::size_t length = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    char c = cell[at];
    if (c == ',') c = '.';
    if (c == 'd' || c == 'D') c = 'e';
    if (c == minus_sign.front() && cell.substr(at).starts_with(minus_sign)) {
      c = '-';
      at += minus_sign.size() - 1;
    }
    usual[length++] = c;
  }
  usual.resize(length);
  restore_exponent_letter(usual);
  return parse_real(usual);
}

std::size_t count_numbers(const Cells& cells) {
  std::string usual;
  return std::ranges::count_if(
      cells, [&](const Cell& cell) { return parse_cell(cell.text, usual).has_value(); });
}

void DecimalMark::note(std::string_view cell, std::string_view column, Index line) {
  const auto* const mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  if (mark == cell.end()) return;
  if (mark_ == 0) {
    mark_ = *mark;
    certain_ = (mark_ == ',') == (delimiter_ == ';');
    cell_ = excerpt(cell);
    column_ = excerpt(column);
    line_ = line;
  }
  if (*mark != mark_) {
    source_.refuse(line,
                   fmt::format("column {} is \"{}\", but \"{}\" on line {} has a {}; expected "
                               "one decimal mark and no thousands separators",
                               excerpt(column), excerpt(cell), cell_, line_, name_of(mark_)));
  }
  certain_ = certain_ || !could_separate_thousands(cell, mark_);
}

void DecimalMark::require_certain() const {
  if (mark_ == 0 || certain_) return;
  source_.refuse(line_, fmt::format("column {} is \"{}\", where the {} could mark decimals or "
                                    "thousands; remove it, or add a fourth decimal",
                                    column_, cell_, name_of(mark_)));
}

}  // namespace lissom::formats
