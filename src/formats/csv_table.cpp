#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/csv_source.hpp"
#include "formats/csv_spelling.hpp"

namespace lissom::formats {
namespace {

struct Header {
  Line line;
  /// Of the rows.
  char delimiter = ',';
  Cells names;
};

bool is_key(const Cell& cell) {
  const std::string_view text = trim(cell.text);
  if (text.empty()) return true;
  const char first = lower_case(text.substr(0, 1)).front();
  return ((first >= 'a' && first <= 'z') || first == '_') &&
         text.find_first_of("\t;|, :") == std::string_view::npos;
}

/// `line` as a header, if some delimiter makes keys of it.
std::optional<Header> as_keys(const CsvSource& source, const Line& line) {
  const std::string_view text = without_comment_mark(line.text);
  for (const char delimiter : source.delimiters()) {
    const Cells names = split_line(text, delimiter);
    if (names.empty() || !std::ranges::all_of(names, is_key)) continue;
    const bool alone = names.size() == 1 && text.find_first_of(",;|") == std::string_view::npos;
    const char trailing = text.find(delimiter) == std::string_view::npos ? no_delimiter : delimiter;
    return Header{line, alone ? no_delimiter : trailing, names};
  }
  return std::nullopt;
}

/// Two names or more with a delimiter between them are no title, as one word or a sentence may be.
bool is_certain(const Header& header) {
  const auto named = [](const Cell& cell) { return !cell.text.empty(); };
  return header.delimiter != blanks && std::ranges::count_if(header.names, named) > 1;
}

/// The delimiter that gives `line` most cells.
char widest_delimiter(const CsvSource& source, const Line& line) {
  return std::ranges::max(source.delimiters(), {}, [&](char delimiter) {
    const std::size_t width = split_line(line.text, delimiter).size();
    return std::pair(width > 1 && delimiter != blanks, width);
  });
}

bool holds_values(const CsvSource& source, const Line& line) {
  const Cells cells = split_line(line.text, widest_delimiter(source, line));
  return !cells.empty() && 2 * count_numbers(cells) >= cells.size();
}

/// A comment names the columns when it is as wide as the first row, whose delimiter may differ.
std::optional<Header> commented_header(const CsvSource& source, const Line& line, const Line& row) {
  std::optional<Header> header = as_keys(source, line);
  if (!header || header->names.size() == 1) return header;
  for (const char delimiter : source.delimiters()) {
    header->delimiter = delimiter;
    if (split_line(row.text, delimiter).size() == header->names.size()) return header;
  }
  return std::nullopt;
}

/// A wrong choice here loses nothing in silence, since the caller knows which names are valid.
Header find_header(const CsvSource& source) {
  const std::vector<Line>& lines = source.opening();
  std::optional<Header> likely;
  bool dotted = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].is_comment()) continue;
    if (const std::optional<Header> header = as_keys(source, lines[i])) {
      if (is_certain(*header) && !dotted) return *header;
      const auto has_dot = [](const Cell& name) {
        return name.text.find_first_of("._") != std::string_view::npos;
      };
      // Below one name, words are values; below a sentence, keys are the header.
      const bool keys = std::ranges::any_of(header->names, has_dot);
      const bool below_sentence = likely && likely->names.size() > 1 && !dotted &&
                                  (keys || likely->names.size() != header->names.size());
      if (!likely || below_sentence) {
        likely = header;
        dotted = keys && !trim(lines[i].text).ends_with('.');
      }
    } else if (holds_values(source, lines[i])) {
      if (!likely && i > 0 && lines[i - 1].is_comment()) {
        likely = commented_header(source, lines[i - 1], lines[i]);
      }
      break;
    }
  }
  if (likely) return *likely;
  const Line& first = *std::ranges::find_if_not(lines, &Line::is_comment);
  const char delimiter = widest_delimiter(source, first);
  const Cells names = split_line(first.text, delimiter);
  if (names.empty() || holds_values(source, first)) {
    source.refuse(first.number, fmt::format("the table begins with \"{}\"; expected a header that "
                                            "names its columns",
                                            excerpt(first.text)));
  }
  return {first, delimiter, names};
}

std::string text_of(const Cell& cell) {
  std::string text;
  for (std::size_t at = 0; at < cell.text.size(); ++at) {
    text += cell.text[at];
    if (cell.quoted && cell.text[at] == '"') ++at;
  }
  return text;
}

std::vector<std::string> names_of(const CsvSource& source, const Header& header) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Cell& cell : header.names) {
    const std::string& name = names.emplace_back(trim(text_of(cell)));
    if (!name.empty() && !seen.insert(name).second) {
      source.refuse(header.line.number,
                    fmt::format("the header has column {} twice; expected it once", excerpt(name)));
    }
  }
  return names;
}

/// A column with no name may be empty, or be the row numbers that pandas and R write first.
void require_dispensable(const CsvSource& source, Index line, std::size_t place,
                         std::string_view cell) {
  if (cell.empty()) return;
  if (place == 0 && cell.find_first_not_of("0123456789") == std::string_view::npos) return;
  source.refuse(line, fmt::format("column {} is \"{}\" but has no name in the header", place + 1,
                                  excerpt(cell)));
}

bool needs_quotes(std::string_view cell) {
  return cell.find_first_of(",;|\t\"\r\n") != std::string_view::npos || trim(cell) != cell ||
         Line{cell}.is_comment();
}

}  // namespace

TextTable read_table(const std::filesystem::path& path) {
  const CsvSource source(path);
  const Header header = find_header(source);
  const std::vector<std::string> names = names_of(source, header);
  const std::string because = fmt::format(", as in the header on line {}", header.line.number);

  TextTable table{.header = names, .header_line = header.line.number, .rows = {}, .lines = {}};
  std::erase(table.header, "");
  DecimalMark mark(source, header.delimiter);
  std::string usual;
  RowScanner rows(source, header.line, header.delimiter);
  rows.next();
  while (rows.next()) {
    if (rows.cells().empty()) continue;
    rows.require_width(names.size(), because);
    const Index line = table.lines.emplace_back(rows.line().number);
    std::vector<std::string>& row = table.rows.emplace_back();
    row.reserve(table.header.size());
    for (std::size_t place = 0; place < names.size(); ++place) {
      const Cell& cell = rows.cells()[place];
      if (names[place].empty()) {
        require_dispensable(source, line, place, cell.text);
      } else if (const auto value = parse_cell(cell.text, usual); value && std::isfinite(*value)) {
        mark.note(cell.text, names[place], line);
        row.push_back(usual);
      } else {
        row.push_back(text_of(cell));
      }
    }
  }
  if (table.rows.empty()) source.refuse(header.line.number, "the header has no rows below it");
  mark.require_certain();
  return table;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    if (!needs_quotes(cell) && !(cell.empty() && cells.size() == 1)) {
      line += cell;
      continue;
    }
    line += '"';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    line += '"';
  }
  return line + '\n';
}

}  // namespace lissom::formats
