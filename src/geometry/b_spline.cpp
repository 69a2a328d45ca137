#include "geometry/b_spline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/index.hpp"

namespace lissom::geometry {

std::vector<double> sample_b_spline(std::span<const double> controls, int width, bool closed) {
  const Index count = std::ssize(controls) / width;
  const Index degree = closed ? 3 : std::min<Index>(3, count - 1);
  const Index spans = closed ? count : count - degree;
  const Index steps = std::max<Index>(samples_in_span, 64 / spans);
  const auto knot = [&](Index i) {
    return static_cast<double>(closed ? i : std::clamp<Index>(i, 0, spans));
  };
  // A loop starts beside its first control point.
  const Index shift = closed ? count - 1 : 0;

  std::vector<double> samples;
  for (Index i = 0; i <= spans * steps; ++i) {
    const Index span = std::min(i / steps, spans - 1);
    const double place = static_cast<double>(i) / static_cast<double>(steps);
    for (int c = 0; c < width; ++c) {
      // De Boor's algorithm.
      std::array<double, 4> v{};
      for (Index j = 0; j <= degree; ++j) v[j] = controls[(span + j + shift) % count * width + c];
      for (Index level = 1; level <= degree; ++level) {
        for (Index j = degree; j >= level; --j) {
          const double low = knot(span + j - degree), high = knot(span + j + 1 - level);
          v[j] = std::lerp(v[j - 1], v[j], (place - low) / (high - low));
        }
      }
      samples.push_back(v[degree]);
    }
  }
  return samples;
}

}  // namespace lissom::geometry
