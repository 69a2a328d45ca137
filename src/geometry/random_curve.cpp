#include "geometry/random_curve.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;

constexpr int frequencies = 4;
constexpr double full_turn = 2 * std::numbers::pi;

/// Adds sine * sin(rate s) + cosine * (cos(rate s) - 1) to the lean.
struct Wave {
  double rate = 0;
  Point sine, cosine;
};

}  // namespace

int RandomCurve::edges() const { return 16 + static_cast<int>(std::ceil(16 * waves * (1 + sway))); }

std::array<Point, 2> RandomCurve::across() const {
  const Point side =
      cross(direction, std::abs(direction.z) < 0.9 ? Point{0, 0, 1} : Point{1, 0, 0});
  return {side / norm(side), cross(direction, side) / norm(side)};
}

std::vector<Point> RandomCurve::points(RandomKey key) const {
  const std::array<Point, 2> axes = across();
  key.step = 0;
  const auto next = [&] {
    ++key.step;
    return key;
  };
  const auto amplitude = [&] {
    const double a = normal(next());
    const double b = normal(next());
    return sway / std::sqrt(2.0 * frequencies) * (a * axes[0] + b * axes[1]);
  };
  std::array<Wave, frequencies> sines;
  for (int j = 0; j < frequencies; ++j) {
    sines[j] = {full_turn * waves * (j + uniform(next())) / frequencies, amplitude(), amplitude()};
  }
  const auto tangent = [&](double share) {
    Point lean;
    for (const auto& [rate, sine, cosine] : sines) {
      lean += std::sin(rate * share) * sine + (std::cos(rate * share) - 1) * cosine;
    }
    const double angle = norm(lean);
    return angle > 0 ? std::cos(angle) * direction + std::sin(angle) / angle * lean : direction;
  };

  // Simpson's rule.
  const int count = edges();
  std::vector<Point> result{root};
  Point offset, before = direction;
  for (int i = 1; i <= count; ++i) {
    const Point after = tangent(1.0 * i / count);
    offset += length / (6 * count) * (before + 4 * tangent((i - 0.5) / count) + after);
    result.push_back(root + offset);
    before = after;
  }
  return result;
}

}  // namespace lissom::geometry
