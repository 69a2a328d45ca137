#include "formats/text_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>

#include "base/error.hpp"

namespace lissom::formats {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

char32_t byte_at(std::string_view bytes, std::size_t at) {
  return static_cast<unsigned char>(bytes[at]);
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i)
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// The length of the character that `bytes` begins with; 0 if it is not UTF-8 (RFC 3629).
std::size_t character_length(std::string_view bytes) {
  const char32_t lead = byte_at(bytes, 0);
  if (lead < 0x80) return 1;
  const std::size_t length = std::countl_one(static_cast<unsigned char>(lead));
  if (lead < 0xC2 || lead > 0xF4 || length > bytes.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte_at(bytes, i) & 0xC0U) != 0x80U) return 0;
    code = (code << 6U) | (byte_at(bytes, i) & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || (code >= 0xD800 && code < 0xE000) || code > 0x10FFFF ? 0 : length;
}

char32_t from_windows_1252(char32_t byte) {
  constexpr std::u32string_view from_0x80 =
      U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(from_0x80.size() == 32);
  return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

/// Rewrites only the stretch from the first byte outside ASCII to the last, which in a large
/// table is a comment or the header.
void mend_single_bytes(std::string& bytes) {
  const auto outside_ascii = [](char c) { return static_cast<unsigned char>(c) >= 0x80; };
  // Unlike a search, this runs on SIMD lanes.
  char all_bits = 0;
  for (const char c : bytes) all_bits = static_cast<char>(all_bits | c);
  if (!outside_ascii(all_bits)) return;
  const auto first = std::ranges::find_if(bytes, outside_ascii);
  const auto last = std::ranges::find_if(bytes.rbegin(), bytes.rend(), outside_ascii).base();
  std::string_view rest(first, last);
  while (!rest.empty() && character_length(rest) > 0) rest.remove_prefix(character_length(rest));
  const auto first_stray = last - std::ssize(rest);
  std::string mended;
  while (!rest.empty()) {
    const std::size_t length = character_length(rest);
    if (length == 0) append_utf8(mended, from_windows_1252(byte_at(rest, 0)));
    mended += rest.substr(0, length);
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  bytes.replace(first_stray, last, mended);
}

/// Without a mark, text is UTF-16 when most of its first units are printable ASCII.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF")) return std::endian::big;
  const auto printable = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::size_t little = 0;
  std::size_t big = 0;
  for (std::size_t i = 0; i < units; ++i) {
    if (printable(bytes[2 * i]) && bytes[2 * i + 1] == '\0') ++little;
    if (bytes[2 * i] == '\0' && printable(bytes[2 * i + 1])) ++big;
  }
  if (2 * std::max(little, big) <= units) return std::nullopt;
  return little > big ? std::endian::little : std::endian::big;
}

std::string from_utf16(std::string_view bytes, std::endian order,
                       const std::filesystem::path& path) {
  std::string text;
  text.reserve(bytes.size() / 2);
  const auto damaged = [&] {
    return InputError(fmt::format("{}:{}: the UTF-16 text is damaged or cut short", path.string(),
                                  1 + std::ranges::count(text, '\n')));
  };
  const auto next_unit = [&]() -> char32_t {
    if (bytes.size() < 2) throw damaged();
    const std::size_t high = order == std::endian::little ? 1 : 0;
    const char32_t unit = (byte_at(bytes, high) << 8U) | byte_at(bytes, 1 - high);
    bytes.remove_prefix(2);
    return unit;
  };
  while (!bytes.empty()) {
    char32_t code = next_unit();
    if (code >= 0xD800 && code < 0xE000) {
      const char32_t low = next_unit();
      if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000) throw damaged();
      code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

bool is_utf16(std::string_view start) { return utf16_order(start).has_value(); }

std::string to_utf8(std::string bytes, const std::filesystem::path& path) {
  if (const auto order = utf16_order(bytes)) {
    bytes = from_utf16(bytes, *order, path);
  } else {
    mend_single_bytes(bytes);
  }
  // A program that keeps the mark as text and adds its own leaves two.
  std::size_t marks = 0;
  while (std::string_view(bytes).substr(marks).starts_with(utf8_mark)) marks += utf8_mark.size();
  bytes.erase(0, marks);
  return bytes;
}

}  // namespace lissom::formats
