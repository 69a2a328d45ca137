#pragma once

// Moving scattered items into and out of the lanes of packs. xsimd 8 has nothing for this, and the
// gather instruction of AVX2 is several times slower than loading whole quads and transposing them.

#include <cstdint>

#include "math/pack.hpp"
#include "math/quad.hpp"

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace lissom {

// NOLINTBEGIN(portability-simd-intrinsics): each use has a plain loop beside it.

/// Lane k holds the quad at the address quad_of(k).
template <class Real, class QuadOf>
[[gnu::always_inline]] inline Quad<Pack<Real>> gather_quads(const QuadOf& quad_of) {
  constexpr int width = Pack<Real>::width;
  std::array<typename Pack<Real>::Lanes, 4> parts;
#ifdef __AVX__
  const auto numbers = [&](int lane) { return reinterpret_cast<const Real*>(quad_of(lane)); };
  if constexpr (std::is_same_v<Real, float>) {
    for (int k = 0; k < width; k += 8) {
      const auto pair = [&](int j) { return _mm256_loadu2_m128(numbers(j + 4), numbers(j)); };
      const __m256 a = pair(k);
      const __m256 b = pair(k + 1);
      const __m256 c = pair(k + 2);
      const __m256 d = pair(k + 3);
      const __m256 ab_low = _mm256_unpacklo_ps(a, b);
      const __m256 ab_high = _mm256_unpackhi_ps(a, b);
      const __m256 cd_low = _mm256_unpacklo_ps(c, d);
      const __m256 cd_high = _mm256_unpackhi_ps(c, d);
      _mm256_storeu_ps(&parts[0][k], _mm256_shuffle_ps(ab_low, cd_low, 0x44));
      _mm256_storeu_ps(&parts[1][k], _mm256_shuffle_ps(ab_low, cd_low, 0xee));
      _mm256_storeu_ps(&parts[2][k], _mm256_shuffle_ps(ab_high, cd_high, 0x44));
      _mm256_storeu_ps(&parts[3][k], _mm256_shuffle_ps(ab_high, cd_high, 0xee));
    }
  } else {
    for (int k = 0; k < width; k += 4) {
      const auto transpose = [&](int part) {
        const __m256d a = _mm256_loadu2_m128d(numbers(k + 2) + part, numbers(k) + part);
        const __m256d b = _mm256_loadu2_m128d(numbers(k + 3) + part, numbers(k + 1) + part);
        _mm256_storeu_pd(&parts[part][k], _mm256_unpacklo_pd(a, b));
        _mm256_storeu_pd(&parts[part + 1][k], _mm256_unpackhi_pd(a, b));
      };
      transpose(0);
      transpose(2);
    }
  }
#else
  for (int k = 0; k < width; ++k) {
    const Quad<Real>& quad = *quad_of(k);
    parts[0][k] = quad.v.x;
    parts[1][k] = quad.v.y;
    parts[2][k] = quad.v.z;
    parts[3][k] = quad.w;
  }
#endif
  return {{Pack<Real>(parts[0]), Pack<Real>(parts[1]), Pack<Real>(parts[2])}, Pack<Real>(parts[3])};
}

/// Writes the first `count` lanes to quads[places[k]].
template <class Real>
void scatter_quads(const Quad<Pack<Real>>& lanes, int count, const std::uint32_t* places,
                   Quad<Real>* quads) {
  const auto x = lanes.v.x.lanes();
  const auto y = lanes.v.y.lanes();
  const auto z = lanes.v.z.lanes();
  const auto w = lanes.w.lanes();
  for (int k = 0; k < count; ++k) quads[places[k]] = {{x[k], y[k], z[k]}, w[k]};
}

/// Bit k is set if lane k is less than the bound.
template <class Real>
[[gnu::always_inline]] inline unsigned lanes_below(const Pack<Real>& values, Real bound) {
  const auto lanes = values.lanes();
  unsigned bits = 0;
#ifdef __AVX__
  for (int k = 0; k < Pack<Real>::width; k += 32 / sizeof(Real)) {
    int below = 0;
    if constexpr (std::is_same_v<Real, float>) {
      below = _mm256_movemask_ps(
          _mm256_cmp_ps(_mm256_loadu_ps(&lanes[k]), _mm256_set1_ps(bound), _CMP_LT_OQ));
    } else {
      below = _mm256_movemask_pd(
          _mm256_cmp_pd(_mm256_loadu_pd(&lanes[k]), _mm256_set1_pd(bound), _CMP_LT_OQ));
    }
    bits |= static_cast<unsigned>(below) << k;
  }
#else
  for (int k = 0; k < Pack<Real>::width; ++k) bits |= (lanes[k] < bound ? 1U : 0U) << k;
#endif
  return bits;
}

// NOLINTEND(portability-simd-intrinsics)

}  // namespace lissom
