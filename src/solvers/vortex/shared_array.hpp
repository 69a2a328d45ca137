#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "comm/communicator.hpp"
#include "exec/buffer.hpp"
#include "exec/phase.hpp"

namespace lissom::vortex {

/// An array of which each rank computes an even share, and every rank needs the whole.
template <class T, class Space>
class SharedArray {
 public:
  SharedArray(Index size, Communicator& ranks)
      : ranks_(ranks),
        offsets_(even_shares(size, ranks.size())),
        items_(size),
        staging_(on_host || ranks.size() == 1 ? 0 : size) {}

  /// This rank's share of any array of the same size.
  template <class Item>
  Span<Item, Space> share_of(Span<Item, Space> whole) const {
    return whole.subspan(first(), count());
  }

  Span<T, Space> share() { return share_of(items_.span()); }
  const Buffer<T, Space>& whole() const { return items_; }

  /// Collective. Counts the bytes that this rank receives.
  void gather(Space space, Counters& counters) {
    if (ranks_.size() == 1) return;
    const Index bytes = (items_.size() - count()) * Index{sizeof(T)};
    run_phase(space, counters, {.name = "comm.gather", .unit = "bytes"}, bytes, [&] {
      if constexpr (on_host) {
        exchange(items_.span().data());
      } else {
        // MPI libraries often cannot read device memory.
        const std::span<T> staged(staging_.span().data(), staging_.size());
        items_.download(staged.subspan(first(), count()), first());
        exchange(staged.data());
        items_.upload(staged);
      }
    });
  }

 private:
  static constexpr bool on_host = std::is_same_v<Space, Host>;

  Index first() const { return offsets_[ranks_.rank()]; }
  Index count() const { return offsets_[ranks_.rank() + 1] - first(); }
  void exchange(T* items) {
    ranks_.all_gather(reinterpret_cast<std::byte*>(items), sizeof(T), offsets_);
  }

  Communicator& ranks_;
  std::vector<Index> offsets_;
  Buffer<T, Space> items_;
  Buffer<T, Pinned> staging_;
};

}  // namespace lissom::vortex
