#pragma once

// Scanning and sorting, with the same results in both spaces. The device's are in
// cuda/exec/algorithms.cu.

#include <cstddef>
#include <cstdint>

#include "base/index.hpp"
#include "exec/buffer.hpp"

namespace lissom {

/// Working memory, which grows as needed. Keep one between calls.
template <class Space>
using Scratch = Buffer<std::byte, Space>;

/// Replaces each count by the sum of those before it, and returns the sum of all.
Index exclusive_scan(Host host, Span<Index, Host> counts, Scratch<Host>& scratch);
Index exclusive_scan(Device device, Span<Index, Device> counts, Scratch<Device>& scratch);

/// Puts the keys in rising order, and moves the values with them. Equal keys keep their order.
void sort_by_key(Host host, Span<std::uint64_t, Host> keys, Span<Index, Host> values,
                 Scratch<Host>& scratch);
void sort_by_key(Device device, Span<std::uint64_t, Device> keys, Span<Index, Device> values,
                 Scratch<Device>& scratch);

}  // namespace lissom
