#include "store/record.hpp"

#include "base/bytes.hpp"
#include "base/hash.hpp"

namespace lissom::store {
namespace {

struct Head {
  Index length = 0;
  std::uint64_t checksum = 0;

  static void fields(auto& self, auto& visit) { visit(self.length, self.checksum); }
};

}  // namespace

void write_record(const File& file, std::string_view bytes) {
  file.write(encode(Head{.length = std::ssize(bytes), .checksum = hash(bytes)}));
  file.write(bytes);
}

std::optional<std::string> read_record(const File& file, Index& offset) {
  const std::string start = file.read(offset, record_head_bytes);
  if (std::ssize(start) < record_head_bytes) return std::nullopt;
  const auto head = decode<Head>(start);
  if (head.length < 0 || head.length > file.size() - offset - record_head_bytes)
    return std::nullopt;
  std::string bytes = file.read(offset + record_head_bytes, head.length);
  if (hash(bytes) != head.checksum) return std::nullopt;
  offset += record_head_bytes + head.length;
  return bytes;
}

}  // namespace lissom::store
