#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include "comm/communicator.hpp"
#include "exec/buffer.hpp"
#include "exec/phase.hpp"

namespace lissom::vortex {

/// Completes arrays of which each rank has computed a share.
template <class Space>
class Exchange {
 public:
  Exchange(Space space, Communicator& ranks, Counters& counters)
      : space_(space), ranks_(ranks), counters_(counters) {}

  /// Collective. Rank r brings items offsets[r] to offsets[r + 1], and leaves with all of them.
  /// Counts the bytes that this rank receives.
  template <class T>
  void gather(Span<T, Space> items, std::span<const Index> offsets) {
    if (ranks_.size() == 1 || items.size() == 0) return;
    constexpr Index item_bytes = sizeof(T);
    const Index all = items.size() * item_bytes;
    const Index first = offsets[ranks_.rank()] * item_bytes;
    const Index mine = offsets[ranks_.rank() + 1] * item_bytes - first;
    auto* bytes = reinterpret_cast<std::byte*>(items.data());
    run_phase(space_, counters_, {.name = "comm.gather", .unit = "bytes"}, all - mine, [&] {
      if constexpr (std::is_same_v<Space, Host>) {
        ranks_.all_gather(bytes, item_bytes, offsets);
      } else {
        // MPI libraries often cannot read device memory.
        std::byte* staged = staging_.renew(all).data();
        if (mine > 0) backend::download(space_, staged + first, bytes + first, mine);
        ranks_.all_gather(staged, item_bytes, offsets);
        backend::upload(space_, bytes, staged, all);
      }
    });
  }

 private:
  Space space_;
  Communicator& ranks_;
  Counters& counters_;
  Buffer<std::byte, Pinned> staging_;
};

}  // namespace lissom::vortex
