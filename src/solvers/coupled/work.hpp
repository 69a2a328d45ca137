#pragma once

#include "autodiff/pass.hpp"
#include "exec/span.hpp"
#include "solvers/coupled/layout.hpp"

namespace lissom::coupled {

/// What one pack of cases, or one block on a card, does in one launch.
template <class T>
struct Work {
  autodiff::Memory<T> memory;
  /// The preparation, in place of steps.
  bool prepares = false;
  /// The steps from `first` up to `end`, counted from the start of the first interval.
  Index first = 0;
  Index end = 0;
  int stride = 1;
  /// The numbers of the controls, interval after interval. A reverse pass writes their adjoints
  /// when it has undone an interval's first step.
  const T* controls = nullptr;
  T* control_adjoints = nullptr;
};

// Each is compiled in a file of its own.

template <bool Backwards, class T>
void do_work(Host host, const Layout& layout, Span<const Work<T>, Host> works);
template <bool Backwards, class T>
void launch_work(const Layout& layout, Span<const Work<T>, Device> works, int numbers);

/// Copies some numbers of each pack to or from a row of their own.
template <class T, class Space>
struct Exchange {
  enum class Way : unsigned char { out, in, add_in };

  Span<T, Space> numbers;
  /// From one pack's numbers to the next one's.
  Index stride;
  Span<const int, Space> places;
  Span<T, Space> rows;
  Way way;

  HOST_DEVICE void operator()(Index pack, Index k) const {
    T& number = numbers[pack * stride + places[k]];
    T& copy = rows[pack * places.size() + k];
    if (way == Way::out) {
      copy = number;
    } else {
      number = way == Way::in ? copy : number + copy;
    }
  }
  HOST_DEVICE void operator()(Index i) const { (*this)(i / places.size(), i % places.size()); }
};

}  // namespace lissom::coupled
