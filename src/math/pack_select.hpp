#pragma once

// math/select.hpp for packs, through the vector types of GCC and Clang.

#include <cstring>

#include "math/pack.hpp"
#include "math/pack_access.hpp"
#include "math/select.hpp"

namespace lissom {

template <class Real>
struct Register {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute on a dependent alias.
  typedef Real Type __attribute__((vector_size(sizeof(Pack<Real>))));

  [[gnu::always_inline]] static Type of(const Pack<Real>& pack) {
    return __builtin_bit_cast(Type, pack);
  }
  [[gnu::always_inline]] static Pack<Real> pack(const Type& lanes) {
    return __builtin_bit_cast(Pack<Real>, lanes);
  }
};

template <class Real>
[[gnu::always_inline]] inline Pack<Real> if_less(const Pack<Real>& a, const Pack<Real>& b,
                                                 const Pack<Real>& then,
                                                 const Pack<Real>& otherwise) {
  using R = Register<Real>;
  return R::pack(R::of(a) < R::of(b) ? R::of(then) : R::of(otherwise));
}

template <class Real>
[[gnu::always_inline]] inline Pack<Real> operator-(const Pack<Real>& a) {
  return Register<Real>::pack(-Register<Real>::of(a));
}

#if defined(__FMA__) && !defined(__AVX512F__)
// NOLINTBEGIN(portability-simd-intrinsics): math/select.hpp has the portable one.
template <class Real>
[[gnu::always_inline]] inline Pack<Real> fnma(const Pack<Real>& a, const Pack<Real>& b,
                                              const Pack<Real>& c) {
  using R = Register<Real>;
  if constexpr (std::is_same_v<Real, float>) {
    return R::pack(_mm256_fnmadd_ps(R::of(a), R::of(b), R::of(c)));
  } else {
    return R::pack(_mm256_fnmadd_pd(R::of(a), R::of(b), R::of(c)));
  }
}
// NOLINTEND(portability-simd-intrinsics)
#endif

/// Unless subnormal numbers are flushed, a difference is negative exactly where a < b.
template <class Real>
[[gnu::always_inline]] inline bool any_less(const Pack<Real>& a, const Pack<Real>& b) {
  return lanes_below(a - b, Real(0)) != 0;
}

template <class Scalar>
struct Lanes<Pack<Scalar>> {
  using Real = Scalar;
  static constexpr int width = Pack<Real>::width;
  static Real get(const Pack<Real>& a, int lane) { return Register<Real>::of(a)[lane]; }
  static void set(Pack<Real>& a, int lane, Real value) {
    std::memcpy(reinterpret_cast<char*>(&a) + lane * sizeof(Real), &value, sizeof(Real));
  }
};

}  // namespace lissom
