#pragma once

// The launchers behind exec/loops.hpp. Each module instantiates them for its functors.

#include "exec/launch.cuh"

#include "exec/backend.hpp"
#include "exec/loops.hpp"

namespace lissom {

template <class Functor>
__global__ void for_each_kernel(Index count, Functor functor) {
  const Index i = thread_number();
  if (i < count) functor(i);
}

template <class Functor>
void launch_for_each(Index count, const Functor& functor) {
  launch(for_each_kernel<Functor>, grid_over(count), count, functor);
}

template <class Predicate>
__global__ void find_first_kernel(Index count, Predicate predicate, Span<Index, Device> lowest) {
  using Unsigned = unsigned long long;
  const Index i = thread_number();
  if (i < count && predicate(i)) {
    atomicMin(reinterpret_cast<Unsigned*>(lowest.data()), static_cast<Unsigned>(i));
  }
}

/// -1 if there is none: all bits set, which the unsigned minimum starts from.
template <class Predicate>
Index launch_find_first(Index count, const Predicate& predicate, Span<Index, Device> scratch) {
  check(cudaMemset(scratch.data(), 0xff, sizeof(Index)), "setting memory");
  launch(find_first_kernel<Predicate>, grid_over(count), count, predicate, scratch);
  Index first = -1;
  backend::download(Device{}, &first, scratch.data(), sizeof(Index));
  return first;
}

}  // namespace lissom
