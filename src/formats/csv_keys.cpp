#include "formats/csv_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "formats/csv_spelling.hpp"

namespace lissom::formats {
namespace {

bool is_key(const Cell& cell) {
  const std::string_view text = trim(cell.text);
  if (text.empty()) return true;
  const char first = lower_case(text.substr(0, 1)).front();
  return ((first >= 'a' && first <= 'z') || first == '_') &&
         text.find_first_of("\t;|, :") == std::string_view::npos;
}

/// `line` as a header, if some delimiter makes keys of it.
std::optional<KeyHeader> as_keys(const CsvSource& source, const Line& line) {
  const std::string_view text = without_comment_mark(line.text);
  for (const char delimiter : source.delimiters()) {
    const Cells names = split_line(text, delimiter);
    if (names.empty() || !std::ranges::all_of(names, is_key)) continue;
    const bool alone = names.size() == 1 && text.find_first_of(",;|") == std::string_view::npos;
    const char trailing = text.find(delimiter) == std::string_view::npos ? no_delimiter : delimiter;
    return KeyHeader{line, alone ? no_delimiter : trailing, names};
  }
  return std::nullopt;
}

/// Two names or more with a delimiter between them are no title, as one word or a sentence may be.
bool is_certain(const KeyHeader& header) {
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
  return !cells.empty() &&
         (count_numbers({cells.front()}) == 1 || 2 * count_numbers(cells) > cells.size());
}

/// A comment names the columns when it is as wide as the first row, whose delimiter may differ.
std::optional<KeyHeader> commented_header(const CsvSource& source, const Line& line,
                                          const Line& row) {
  std::optional<KeyHeader> header = as_keys(source, line);
  if (!header || header->names.size() == 1) return header;
  for (const char delimiter : source.delimiters()) {
    header->delimiter = delimiter;
    if (split_line(row.text, delimiter).size() == header->names.size()) return header;
  }
  return std::nullopt;
}

/// Whether a quoted cell that opens after `above` runs on into `line`.
bool is_inside_quotes(const Line& line, const Line& above) {
  return std::count(above.text.data(), line.text.data(), '"') % 2 == 1;
}

/// The line of keys above the first values, outside comments.
std::optional<KeyHeader> find_keys(const CsvSource& source) {
  std::optional<KeyHeader> likely;
  bool dotted = false;
  for (const Line& line : source.opening()) {
    if (line.is_comment()) continue;
    if (const std::optional<KeyHeader> header = as_keys(source, line)) {
      if (is_certain(*header) && !dotted) {
        return likely && is_inside_quotes(line, likely->line) ? likely : header;
      }
      const auto has_dot = [](const Cell& name) {
        return name.text.find_first_of("._") != std::string_view::npos;
      };
      // Below one name, words are values; below a sentence, keys are the header.
      const bool keys = std::ranges::any_of(header->names, has_dot);
      const bool below_sentence = likely && likely->names.size() > 1 && !dotted &&
                                  (keys || likely->names.size() != header->names.size());
      if (!likely || below_sentence) {
        likely = header;
        dotted = keys && !trim(line.text).ends_with('.');
      }
    } else if (holds_values(source, line)) {
      break;
    }
  }
  return likely;
}

}  // namespace

KeyHeader find_key_header(const CsvSource& source) {
  if (const std::optional<KeyHeader> header = find_keys(source)) return *header;
  const auto content = std::ranges::find_if_not(source.opening(), &Line::is_comment);
  const Line& first = *content;
  const char delimiter = widest_delimiter(source, first);
  const Cells names = split_line(first.text, delimiter);
  if (content != source.opening().begin() && count_numbers(names) > 0) {
    if (const std::optional<KeyHeader> header = commented_header(source, content[-1], first))
      return *header;
  }
  if (names.empty() || count_numbers(names) > 0) {
    source.refuse(first.number, fmt::format("the table begins with \"{}\"; expected a header that "
                                            "names its columns",
                                            excerpt(first.text)));
  }
  return {first, delimiter, names};
}

}  // namespace lissom::formats
