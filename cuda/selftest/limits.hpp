#pragma once

// Kernels that do nothing but arithmetic, or nothing but move memory, to measure a card's limits.

#include "exec/span.hpp"
#include "math/scalar.hpp"

namespace lissom::selftest {

template <class Real, class Space>
struct MultiplyAdd {
  static constexpr int chains = 4;
  static constexpr int length = 2048;
  static constexpr double flops = 2.0 * chains * length;

  Span<Real, Space> values;

  HOST_DEVICE void operator()(Index i) const {
    // Independent chains hide each other's latency, and inner loops this short are unrolled.
    constexpr int unrolled = 16;
    const Real step = values[i];
    Real a = 1;
    Real b = 2;
    Real c = 3;
    Real d = 4;
    for (int k = 0; k < length / unrolled; ++k) {
      for (int u = 0; u < unrolled; ++u) {
        a = fma(a, step, step);
        b = fma(b, step, step);
        c = fma(c, step, step);
        d = fma(d, step, step);
      }
    }
    values[i] = 1 / (2 + a + b + c + d);
  }
};

/// The widest load of every supported card.
struct alignas(16) Words {
  double first = 0;
  double second = 0;
};

template <class Space>
struct Copy {
  Span<const Words, Space> from;
  Span<Words, Space> to;

  HOST_DEVICE void operator()(Index i) const { to[i] = from[i]; }
};

}  // namespace lissom::selftest
