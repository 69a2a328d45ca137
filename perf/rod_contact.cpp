// Rods in contact with each other, on one core. Items are vertex-steps.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "exec/counters.hpp"
#include "solvers/coupled/simulation.hpp"
#include "solvers/rod_contact/pairs.hpp"

namespace lissom::coupled {
namespace {

using Vector = Vec3<double>;
constexpr double dt = 1e-4;
constexpr int steps = 200;

template <class Curve>
void add(Model& model, int edges, double radius, const Vector& velocity, const Curve& curve) {
  rod::RodShape shape;
  for (int v = 0; v <= edges; ++v) shape.points.push_back(curve(1.0 * v / edges));
  for (int e = 0; e < edges; ++e) {
    shape.rest_lengths.push_back(norm(shape.points[e + 1] - shape.points[e]));
  }
  shape.directors = rod::transported_directors(shape.points, false, {0, 0, 1});
  shape.radii.assign(edges, radius);
  shape.sections.assign(edges, {1, 1e-7, 1e-7, 1e-7, 0.01, 1e-8, 0, 0, 0.3, 0.25});
  shape.rest.resize(edges + 1);
  rod::add_rod(model.rods, shape);
  std::fill(model.rods.start.velocities.end() - edges - 1, model.rods.start.velocities.end(),
            velocity);
}

enum Scene : unsigned char { mat, uneven };

/// A layer of rods that slides and presses on another, with a crossing for each edge. In the uneven
/// scene the lower layer is one rod, 100 times as thick and with a single edge, under short hairs.
Model scene_of(Scene scene, int vertices) {
  Model model;
  model.contact.enabled = true;
  if (scene == mat) {
    const auto side = static_cast<int>(std::lround(std::sqrt(vertices / 2.0)));
    const double length = 0.01 * side;
    for (int k = 0; k < side; ++k) {
      const double at = 0.01 * (k + 0.5);
      add(model, side - 1, 0.002, {}, [&](double s) { return Vector{length * s, at, 0}; });
      add(model, side - 1, 0.002, {0.4, 0.3, -0.01},
          [&](double s) { return Vector{at, length * s, 0.004}; });
    }
  } else {
    const int hairs = vertices / 5;
    add(model, 1, 0.02, {}, [&](double s) { return Vector{1e-3 * hairs * s, 0, 0}; });
    for (int k = 0; k < hairs; ++k) {
      add(model, 4, 2e-4, {0.3 * std::cos(k), 0, -0.01},
          [&](double s) { return Vector{1e-3 * k, 0.008 * (s - 0.4), 0.0202}; });
    }
  }
  return model;
}

/// The arguments are the scene, the vertices, and the cases.
void contact(benchmark::State& state) {
  const Model model =
      scene_of(static_cast<Scene>(state.range(0)), static_cast<int>(state.range(1)));
  const auto cases = static_cast<int>(state.range(2));
  Counters counters;
  const auto simulation = make_simulation(std::vector<const Model*>(cases, &model),
                                          std::vector(cases, dt), Precision::float32, {}, counters);
  const std::vector<Steps> lanes(cases, {.intervals = 1, .controls = {}});
  const auto run = [&] {
    for (int lane = 0; lane < cases; ++lane) simulation->set_state(lane, model.start());
    simulation->advance(lanes, steps);
  };
  run();
  while (state.KeepRunning()) run();
  if (simulation->failure(0)) state.SkipWithError("the case failed");
  state.SetItemsProcessed(state.iterations() * steps * model.rods.vertices() * cases);
  const auto touching = rod_contact::close_pairs(model.rods, model.contact,
                                                 simulation->state(0).rods.positions, 1e-4);
  state.counters["pairs_per_vertex"] = static_cast<double>(touching.size()) / model.rods.vertices();
}

BENCHMARK(contact)
    ->ArgNames({"scene", "vertices", "cases"})
    ->ArgsProduct({{mat, uneven}, {100, 1'000, 10'000, 100'000}, {1}})
    ->ArgsProduct({{mat}, {100, 1'000}, {8}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lissom::coupled

BENCHMARK_MAIN();
