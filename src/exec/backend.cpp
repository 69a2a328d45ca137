#include "exec/backend.hpp"

#include <cstring>
#include <new>

namespace lissom::backend {
namespace {

/// A cache line, and the widest pack.
constexpr std::align_val_t alignment{64};

}  // namespace

void* allocate(Host /*space*/, std::size_t bytes) { return ::operator new(bytes, alignment); }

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
