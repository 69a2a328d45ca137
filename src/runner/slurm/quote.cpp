#include "runner/slurm/quote.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::runner {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

bool is_plain(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:";
  return !text.empty() && text.find_first_not_of(plain) == std::string_view::npos;
}

}  // namespace

bool has_control_character(std::string_view text) { return std::ranges::any_of(text, is_control); }

std::string shell_word(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  if (!has_control_character(text)) return fmt::format("'{}'", join(split(text, '\''), R"('\'')"));
  // sbatch looks for #PBS lines far into a script, so a value must never start a line.
  std::string word = "$'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') word += '\\';
    word += is_control(c) ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
  }
  return word + "'";
}

std::string shell_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

std::string directive_word(std::string_view text) {
  expect(!has_control_character(text), "#SBATCH cannot carry a control character");
  if (is_plain(text)) return std::string(text);
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') word += '\\';
    word += c;
  }
  return word + '"';
}

}  // namespace lissom::runner
