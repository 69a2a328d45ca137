#include "exec/backend.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace lissom::backend {
namespace {

/// A cache line, and the widest pack.
constexpr std::align_val_t alignment{64};

/// Most systems give huge pages only when asked. They save page faults and misses of the TLB, which
/// otherwise make large cases slower for each element than small ones.
void ask_for_huge_pages(std::byte* memory, std::size_t bytes) {
  constexpr std::size_t page = 2 << 20;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % page;
  if (bytes >= lead + 2 * page) madvise(memory + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
}

}  // namespace

void* allocate(Host /*space*/, std::size_t bytes) {
  void* const memory = ::operator new(bytes, alignment);
  ask_for_huge_pages(static_cast<std::byte*>(memory), bytes);
  return memory;
}

void release(Host /*space*/, void* memory) noexcept { ::operator delete(memory, alignment); }

void upload(Host /*space*/, void* to, const void* from_host, std::size_t bytes) {
  std::memcpy(to, from_host, bytes);
}

void download(Host /*space*/, void* to_host, const void* from, std::size_t bytes) {
  std::memcpy(to_host, from, bytes);
}

void copy(Host /*space*/, void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

void copy(Pinned /*space*/, void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

}  // namespace lissom::backend
