// Velocities against theory and independent calculations: the table in docs/vortex.md.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solvers/vortex/scenes.hpp"

namespace lissom::vortex {
namespace {

using std::numbers::pi;

double relative_error(double value, double reference) { return std::abs(value / reference - 1); }
double relative_error(const Vec& value, const Vec& reference) {
  return norm(value - reference) / norm(reference);
}

/// Joins point(-half) to point(half) through every whole number between.
template <class Point>
std::vector<Segment> polyline(Index half, double circulation, const Point& point) {
  std::vector<Segment> segments;
  segments.reserve(2 * half);
  for (Index j = -half; j < half; ++j) segments.push_back({point(j), point(j + 1), circulation});
  return segments;
}

struct CrowMode {
  double growth;
  double plane_deg;
};

class Validation : public testing::TestWithParam<DeviceKind> {
 protected:
  template <class Real = double>
  static Vec velocity(const Vec& point, const Scene& scene) {
    return velocity_at<Real>(point, scene, {.device = GetParam()});
  }

  template <class Real = double>
  static double ring_speed(Index segments, double core, Kernel kernel = Kernel::rosenhead_moore) {
    return velocity<Real>({1, 0, 0}, scene_of(flat_ring(1, segments), core, kernel)).z;
  }

  /// Opposed lines along x at y = +-0.5, bent as mirror images; from the middle crest.
  static CrowMode crow_mode(double wavelength) {
    constexpr double amplitude = 1e-5;
    constexpr Index per_wave = 512;
    const auto crest_velocity = [&](double dy, double dz) {
      const auto point = [&](Index j, double side) {
        const double waves = static_cast<double>(j) / per_wave;
        const double bend = std::cos(2 * pi * waves);
        return Vec{waves * wavelength, side * (0.5 + dy * bend), dz * bend};
      };
      auto lines = polyline(60 * per_wave, 1, [&](Index j) { return point(j, 1); });
      append(lines, polyline(60 * per_wave, -1, [&](Index j) { return point(j, -1); }));
      return velocity(point(0, 1), scene_of(lines, 0.05));
    };
    const Vec straight = crest_velocity(0, 0);
    const double uz_by_y = (crest_velocity(amplitude, 0) - straight).z / amplitude;
    const double uy_by_z = (crest_velocity(0, amplitude) - straight).y / amplitude;
    return {.growth = std::sqrt(uy_by_z * uz_by_y),
            .plane_deg = std::atan(std::sqrt(uz_by_y / uy_by_z)) * 180 / pi};
  }
};

INSTANTIATE_TEST_SUITE_P(Vortex, Validation, testing::Values(DeviceKind::cpu, DeviceKind::cuda),
                         [](const auto& test) {
                           return test.param == DeviceKind::cpu ? "Cpu" : "EmulatedCuda";
                         });

TEST_P(Validation, OneSegment) {
  const Vec target{0.3, 0.1, 0.2};
  for (const auto& [kernel, expected] :
       {std::pair{Kernel::rosenhead_moore, Vec{-0.11390549323951, 0.34171647971854, 0}},
        std::pair{Kernel::thesis, Vec{-0.09883244653399, 0.29649733960198, 0}}}) {
    const Scene scene = scene_of({{{0, 0, -0.5}, {0, 0, 0.5}, 1}}, 0.1, kernel);
    EXPECT_LT(relative_error(velocity<double>(target, scene), expected), 1e-12);
    EXPECT_LT(relative_error(velocity<float>(target, scene), expected), 1e-5);
  }
}

TEST_P(Validation, RingSpeed) {
  for (const auto& [segments, speed] :
       {std::pair{64, 0.2562302831}, std::pair{256, 0.2678822130}, std::pair{1024, 0.2686294734}}) {
    EXPECT_LT(relative_error(ring_speed<double>(segments, 0.1), speed), 1e-9) << segments;
    EXPECT_LT(relative_error(ring_speed<float>(segments, 0.1), speed), 1e-5) << segments;
  }
}

TEST_P(Validation, RingSpeedWithTheThesisKernel) {
  EXPECT_LT(relative_error(ring_speed<double>(256, 0.01, Kernel::thesis), 0.1142364807), 1e-9);
  EXPECT_LT(relative_error(ring_speed<float>(256, 0.01, Kernel::thesis), 0.1142364807), 1e-5);
}

TEST_P(Validation, RingSpeedConvergesAtSecondOrder) {
  // The smooth ring feels what a singular one induces one core radius above itself.
  const double reach = std::hypot(2, 0.1);
  const double exact =
      (std::comp_ellint_1(2 / reach) - std::comp_ellint_2(2 / reach)) / (2 * pi * reach);
  ASSERT_LT(relative_error(exact, 0.2686792915), 1e-9);
  for (const Index segments : {256, 512, 1024}) {
    const double coarse = exact - ring_speed(segments, 0.1);
    const double fine = exact - ring_speed(2 * segments, 0.1);
    EXPECT_NEAR(std::log2(coarse / fine), 2.0, 0.1) << segments;
  }
}

TEST_P(Validation, SplittingOrRescalingChangesNothing) {
  Scene scene = tangle(100, 1);
  scene.freestream = {};
  const Vec target = scene.segments[7].end;
  const Vec expected = velocity(target, scene);

  Scene split = scene_of({}, scene.core_radius);
  for (const auto& [start, end, circulation] : scene.segments) {
    const Vec cut = start + 0.3 * (end - start);
    append(split.segments, {{start, cut, circulation}, {cut, end, circulation}});
  }
  EXPECT_LT(relative_error(velocity(target, split), expected), 1e-12);

  for (const double scale : {100.0, 0.01}) {
    Scene scaled = scene_of({}, scale * scene.core_radius);
    for (const auto& [start, end, circulation] : scene.segments) {
      scaled.segments.push_back({scale * start, scale * end, scale * circulation});
    }
    EXPECT_LT(relative_error(velocity(scale * target, scaled), expected), 1e-12) << scale;
  }
}

TEST_P(Validation, KelvinWave) {
  constexpr double amplitude = 1e-5;
  constexpr double core = 0.05;
  constexpr Index per_wave = 256;
  for (const auto& wave :
       {std::pair{2.0, -0.611440}, std::pair{4.0, -1.607540}, std::pair{8.0, -3.311287}}) {
    const double k = wave.first;
    const auto point = [&](Index j) {
      const double phase = 2 * pi * static_cast<double>(j) / per_wave;
      return Vec{amplitude * std::cos(phase), amplitude * std::sin(phase), phase / k};
    };
    const Scene helix = scene_of(polyline(200 * per_wave, 1, point), core);
    const double omega = velocity(point(0), helix).y / amplitude;

    const double s = k * core;
    const double theory = (1 - s * std::cyl_bessel_k(1, s) - s * s * std::cyl_bessel_k(0, s)) /
                          (2 * pi * core * core);
    EXPECT_LT(relative_error(omega, theory), 1e-2) << k;
    EXPECT_LT(relative_error(omega, wave.second), 1e-5) << k;
  }
}

TEST_P(Validation, CrowInstabilityPeaksWhereTheoryDoes) {
  // The top of a parabola through three wavelengths.
  const double middle = 8.3;
  const double spacing = 0.3;
  const double below = crow_mode(middle - spacing).growth;
  const double at = crow_mode(middle).growth;
  const double above = crow_mode(middle + spacing).growth;
  const double fastest = middle + spacing * (below - above) / (2 * (below - 2 * at + above));

  const CrowMode mode = crow_mode(fastest);
  EXPECT_LT(relative_error(fastest, 8.466), 0.02);
  EXPECT_LT(relative_error(mode.growth, 0.13039), 0.01);
  EXPECT_NEAR(mode.plane_deg, 47.7, 1.0);
}

TEST_P(Validation, CrowGrowthRate) {
  EXPECT_LT(relative_error(crow_mode(8.5).growth, 0.130301), 1e-4);
}

}  // namespace
}  // namespace lissom::vortex
