#include "formats/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/text_encoding.hpp"

namespace lissom::formats {
namespace fs = std::filesystem;
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  std::string_view what;
};

constexpr std::array signatures{
    Signature{"PK\x03\x04", "a zip archive, such as an xlsx, ods or npz file"},
    Signature{"\xD0\xCF\x11\xE0", "an xls or other Office file"},
    Signature{"\x89HDF", "an HDF5 file"},
    Signature{"\x93NUMPY", "a NumPy npy file"},
    Signature{"\x1F\x8B", "compressed with gzip"},
    Signature{"PAR1\x15", "a Parquet file"},
    Signature{"%PDF-", "a PDF file"},
    Signature{"{\\rtf", "an RTF file"},
    Signature{"\xFF\xFE\0\0"sv, "UTF-32"},
    Signature{"\0\0\xFE\xFF"sv, "UTF-32"},
};

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

void require_no_zero(const fs::path& path, std::string_view text) {
  const std::size_t zero = text.find('\0');
  if (zero == std::string_view::npos) return;
  const auto line = 1 + std::ranges::count(text.substr(0, zero), '\n');
  throw InputError(fmt::format("{}:{}: holds binary data; expected text", path.string(), line));
}

std::string read_bytes(const fs::path& path, Index max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) refuse(path, "no such file");
  if (error) refuse(path, "cannot be read: " + error.message());
  if (fs::is_directory(status)) refuse(path, "is a folder; expected a text file");
  // Every rank reads the file, and so does a resumed run; a pipe would serve only the first.
  if (!fs::is_regular_file(status)) refuse(path, "is a pipe or a device; expected a text file");
  try {
    const File file(path, File::Mode::read);
    const std::string start = file.read(0, 4096);
    for (const auto& [magic, what] : signatures) {
      if (start.starts_with(magic)) refuse(path, fmt::format("is {}; expected UTF-8 text", what));
    }
    if (!is_utf16(start)) require_no_zero(path, start);
    const Index size = file.size();
    if (size > max_bytes) {
      refuse(path,
             fmt::format("is {}; expected at most {}", format_bytes(static_cast<double>(size)),
                         format_bytes(static_cast<double>(max_bytes))));
    }
    // The spare room, cut off again by read, lets Latin-1 letters grow without a second copy.
    constexpr Index spare_bytes = 4096;
    return file.read(0, size + spare_bytes);
  } catch (const MachineError& failure) {
    throw InputError(failure.what());
  }
}

void unify_line_ends(std::string& text) {
  std::size_t from = text.find('\r');
  if (from == std::string::npos) return;
  std::size_t to = from;
  while (from < text.size()) {
    text[to++] = '\n';
    from += text[from + 1] == '\n' ? 2 : 1;
    const std::size_t length = std::min(text.find('\r', from), text.size()) - from;
    std::string::traits_type::move(&text[to], &text[from], length);
    from += length;
    to += length;
  }
  text.resize(to);
}

}  // namespace

std::string read_text(const fs::path& path, Index max_bytes) {
  std::string text = to_utf8(read_bytes(path, max_bytes), path);
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  unify_line_ends(text);
  require_no_zero(path, text);
  return text;
}

}  // namespace lissom::formats
