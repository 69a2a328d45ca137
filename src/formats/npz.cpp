#include "formats/npz.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "base/bytes.hpp"

namespace lissom::formats {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U16 zip64_version = 45;
/// In a 32-bit field: the value is in the zip64 field.
constexpr U32 see_zip64 = 0xffffffff;

template <class... T>
std::string packed(T... values) {
  Encoder encoder;
  encoder(values...);
  return encoder.take();
}

/// What the local and the central header of a member share, up to the member's name.
std::string member_fields(const std::string& name, U32 crc) {
  constexpr U16 sizes_follow_data = 8;
  constexpr U16 stored = 0;
  constexpr U16 midnight = 0;
  constexpr U16 first_of_january_1980 = 0x21;
  constexpr U16 zip64_field_bytes = 20;
  return packed(zip64_version, sizes_follow_data, stored, midnight, first_of_january_1980, crc,
                see_zip64, see_zip64, static_cast<U16>(name.size()), zip64_field_bytes);
}

std::string zip64_field(U64 size) { return packed(U16{1}, U16{16}, size, size); }

/// Version 1.0 of the .npy format, padded so that the data start at a multiple of 64 bytes.
std::string npy_header(const std::string& dtype, Index items) {
  const std::string magic("\x93NUMPY\x01\x00", 8);
  std::string text =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}", dtype, items);
  text.append(63 - (magic.size() + sizeof(U16) + text.size()) % 64, ' ') += '\n';
  return magic + packed(static_cast<U16>(text.size())) + text;
}

}  // namespace

NpzWriter::NpzWriter(const std::filesystem::path& path, const std::string& name,
                     const std::string& dtype, Index items)
    : file_(path, File::Mode::create), member_(name + ".npy") {
  const std::string local_header = "PK\3\4" + member_fields(member_, 0) + member_ + zip64_field(0);
  file_.write(local_header);
  start_ = local_header.size();
  add(npy_header(dtype, items));
}

void NpzWriter::add(std::string_view bytes) {
  // Given a null pointer, zlib starts the checksum anew.
  if (bytes.empty()) return;
  crc_ =
      static_cast<U32>(crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  size_ += bytes.size();
  file_.write(bytes);
}

void NpzWriter::finish() const {
  const std::string descriptor = "PK\7\10" + packed(crc_, size_, size_);
  // The zeros: no comment, the first disk, no attributes of either sort, and the member's offset.
  const std::string directory = "PK\1\2" + packed(zip64_version) + member_fields(member_, crc_) +
                                packed(U16{0}, U16{0}, U16{0}, U32{0}, U32{0}) + member_ +
                                zip64_field(size_);
  const U64 directory_start = start_ + size_ + descriptor.size();
  const U64 directory_size = directory.size();
  // Each counts one member, on disk 0 of 1.
  const std::string zip64_end =
      "PK\6\6" + packed(U64{44}, zip64_version, zip64_version, U32{0}, U32{0}, U64{1}, U64{1},
                        directory_size, directory_start);
  const std::string locator = "PK\6\7" + packed(U32{0}, directory_start + directory_size, U32{1});
  const std::string end = "PK\5\6" + packed(U16{0}, U16{0}, U16{1}, U16{1},
                                            static_cast<U32>(directory_size), see_zip64, U16{0});
  file_.write(descriptor + directory + zip64_end + locator + end);
}

}  // namespace lissom::formats
