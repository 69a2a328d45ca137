#include "base/hash.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/file.hpp"

namespace lissom {

std::uint64_t hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string hash_file(const std::filesystem::path& path) {
  constexpr Index block_bytes = 1 << 20;
  const File file(path, File::Mode::read);
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  for (Index offset = 0; offset < file.size(); offset += block_bytes) {
    const std::string block = file.read(offset, block_bytes);
    XXH3_128bits_update(&state, block.data(), block.size());
  }
  const XXH128_hash_t digest = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

}  // namespace lissom
