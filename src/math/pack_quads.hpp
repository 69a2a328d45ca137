#pragma once

#include "math/pack_access.hpp"

namespace lissom {

// NOLINTBEGIN(portability-simd-intrinsics): there is a plain loop beside them.

/// The reverse of gather_quads: quads[k] gets lane k, with a zero for w.
template <class Real>
[[gnu::always_inline]] inline void spread_lanes(const Vec3<Pack<Real>>& packs, Quad<Real>* quads) {
  const auto x = packs.x.lanes();
  const auto y = packs.y.lanes();
  const auto z = packs.z.lanes();
#ifdef __AVX__
  const auto numbers = [&](int lane) { return reinterpret_cast<Real*>(quads + lane); };
  if constexpr (std::is_same_v<Real, float>) {
    for (int k = 0; k < Pack<Real>::width; k += 8) {
      const __m256 xy_low = _mm256_unpacklo_ps(_mm256_loadu_ps(&x[k]), _mm256_loadu_ps(&y[k]));
      const __m256 xy_high = _mm256_unpackhi_ps(_mm256_loadu_ps(&x[k]), _mm256_loadu_ps(&y[k]));
      const __m256 z_low = _mm256_unpacklo_ps(_mm256_loadu_ps(&z[k]), _mm256_setzero_ps());
      const __m256 z_high = _mm256_unpackhi_ps(_mm256_loadu_ps(&z[k]), _mm256_setzero_ps());
      _mm256_storeu2_m128(numbers(k + 4), numbers(k), _mm256_shuffle_ps(xy_low, z_low, 0x44));
      _mm256_storeu2_m128(numbers(k + 5), numbers(k + 1), _mm256_shuffle_ps(xy_low, z_low, 0xee));
      _mm256_storeu2_m128(numbers(k + 6), numbers(k + 2), _mm256_shuffle_ps(xy_high, z_high, 0x44));
      _mm256_storeu2_m128(numbers(k + 7), numbers(k + 3), _mm256_shuffle_ps(xy_high, z_high, 0xee));
    }
  } else {
    for (int k = 0; k < Pack<Real>::width; k += 4) {
      const __m256d xy_even = _mm256_unpacklo_pd(_mm256_loadu_pd(&x[k]), _mm256_loadu_pd(&y[k]));
      const __m256d xy_odd = _mm256_unpackhi_pd(_mm256_loadu_pd(&x[k]), _mm256_loadu_pd(&y[k]));
      const __m256d z_even = _mm256_unpacklo_pd(_mm256_loadu_pd(&z[k]), _mm256_setzero_pd());
      const __m256d z_odd = _mm256_unpackhi_pd(_mm256_loadu_pd(&z[k]), _mm256_setzero_pd());
      _mm256_storeu_pd(numbers(k), _mm256_permute2f128_pd(xy_even, z_even, 0x20));
      _mm256_storeu_pd(numbers(k + 1), _mm256_permute2f128_pd(xy_odd, z_odd, 0x20));
      _mm256_storeu_pd(numbers(k + 2), _mm256_permute2f128_pd(xy_even, z_even, 0x31));
      _mm256_storeu_pd(numbers(k + 3), _mm256_permute2f128_pd(xy_odd, z_odd, 0x31));
    }
  }
#else
  for (int k = 0; k < Pack<Real>::width; ++k) quads[k] = {{x[k], y[k], z[k]}, 0};
#endif
}

// NOLINTEND(portability-simd-intrinsics)

}  // namespace lissom
