#pragma once

// Loops over elements. A functor holds spans and numbers, and handles element i in
// `HOST_DEVICE operator()(Index i) const`. Elements must not depend on each other.

#include <optional>

#include "base/index.hpp"
#include "exec/space.hpp"
#include "exec/span.hpp"

namespace lissom {

// Defined in cuda/exec/loops.cuh, and instantiated for each functor in cuda/<module>/.
template <class Functor>
void launch_for_each(Index count, const Functor& functor);
template <class Predicate>
Index launch_find_first(Index count, const Predicate& predicate, Span<Index, Device> scratch);

/// For elements of a few nanoseconds each, of which it takes thousands to pay for waking threads.
template <class Functor>
void for_each(Host host, Index count, const Functor& functor) {
  constexpr Index fewest_for_threads = 4096;
  if (host.threads == 1 || count < fewest_for_threads) {
    for (Index i = 0; i < count; ++i) functor(i);
    return;
  }
#pragma omp parallel for num_threads(host.threads) schedule(static)
  for (Index i = 0; i < count; ++i) functor(i);
}

/// Returns before the card has finished. Later loops and copies wait for it.
template <class Functor>
void for_each(Device /*device*/, Index count, const Functor& functor) {
  if (count > 0) launch_for_each(count, functor);
}

/// For tasks of microseconds or more. Each thread takes the next one when it is free, so a slow
/// core holds nobody up.
template <class Task>
void for_each_task(Host host, Index count, const Task& task) {
  if (host.threads == 1 || count < 2) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
#pragma omp parallel for num_threads(host.threads) schedule(dynamic)
  for (Index i = 0; i < count; ++i) task(i);
}

template <class Task>
void for_each_task(Device device, Index count, const Task& task) {
  for_each(device, count, task);
}

/// The lowest i for which predicate(i) holds. The device needs one item of scratch.
template <class Predicate>
std::optional<Index> find_first(Host /*host*/, Index count, const Predicate& predicate,
                                Span<Index, Host> /*scratch*/) {
  for (Index i = 0; i < count; ++i) {
    if (predicate(i)) return i;
  }
  return std::nullopt;
}

template <class Predicate>
std::optional<Index> find_first(Device /*device*/, Index count, const Predicate& predicate,
                                Span<Index, Device> scratch) {
  const Index first = count > 0 ? launch_find_first(count, predicate, scratch) : -1;
  return first < 0 ? std::nullopt : std::optional(first);
}

}  // namespace lissom
