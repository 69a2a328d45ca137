#include "solvers/pbf/rope.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::pbf {
namespace {

/// Projects one constraint on every run of `Count` points, which are in spacings.
template <std::size_t Count>
void sweep(const Rope& rope, const Table& table, double softness,
           std::vector<Vec3<double>>& points) {
  for (std::size_t first = 0; first + Count <= points.size(); ++first) {
    std::array<Vec3<double>, Count> run;
    std::array<double, Count> inverse_masses{};
    for (std::size_t k = 0; k < Count; ++k) {
      run[k] = points[first + k];
      inverse_masses[k] = rope.pinned[first + k] != 0 ? 0 : 1;
    }
    const RopeMeasure<double, Count> measure = measure_rope(run);
    project_rope(run, inverse_masses, measure, look_up(table, measure.x), softness);
    std::ranges::copy(run, &points[first]);
  }
}

}  // namespace

RopeConstraints given_constraints(double bending) {
  return {.length = tabulate([](double x) { return 2 * x - 1; }),
          .bend = tabulate([&](double x) { return std::sqrt(bending) * x; })};
}

void step_rope(const Rope& rope, double dt, std::vector<Particle<double>>& particles) {
  std::vector<Vec3<double>> points(particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Particle<double>& particle = particles[i];
    if (rope.pinned[i] == 0) {
      particle.velocity =
          std::max(0.0, 1 - dt * rope.drag) * fma(dt, rope.gravity, particle.velocity);
      particle.position = fma(dt, particle.velocity, particle.position);
    }
    points[i] = particle.position / rope.spacing;
  }
  const RopeConstraints& constraints = rope.constraints;
  for (int k = 0; k < rope.iterations; ++k) {
    sweep<3>(rope, constraints.bend, constraints.bend_softness, points);
    sweep<2>(rope, constraints.length, constraints.length_softness, points);
  }
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Particle<double>& particle = particles[i];
    particle.correction = rope.spacing * (points[i] - particle.position / rope.spacing);
    particle.position += particle.correction;
    particle.velocity += particle.correction / dt;
  }
}

LengthError length_error(const Rope& rope, const std::vector<Particle<double>>& particles) {
  LengthError error;
  for (std::size_t i = 1; i < particles.size(); ++i) {
    const double length = norm(particles[i].position - particles[i - 1].position);
    const double strain = std::abs(length / rope.spacing - 1);
    error.mean += strain / static_cast<double>(particles.size() - 1);
    error.largest = std::max(error.largest, strain);
  }
  return error;
}

}  // namespace lissom::pbf
