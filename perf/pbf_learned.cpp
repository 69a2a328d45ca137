// Steps of a fluid on one core, under its own constraint and under each form of a learned one.
// Items are particle-steps. The cost of a model does not depend on its values.

#include <benchmark/benchmark.h>

#include <cmath>

#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "selftest/pbf_models.hpp"
#include "solvers/pbf/simulation.hpp"

namespace lissom::pbf {
namespace {

enum class Model : unsigned char { plain, radial, viscosity, one_layer, two_layer };

Scene scene_of(Model model, int dimensions) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.radius = dimensions == 2 ? 2.5 : 2;
  scene.projection.k = 0.01;
  scene.viscosity = 0.1;
  if (model == Model::plain) return scene;
  LearnedForm form = LearnedForm::radial;
  if (model == Model::one_layer) form = LearnedForm::one_layer;
  if (model == Model::two_layer) form = LearnedForm::two_layer;
  const auto learned = selftest::sample_model(scene, form);
  if (model != Model::viscosity) learned->viscosity.clear();
  scene.learned = learned;
  return scene;
}

/// A jittered square or cube. Every step starts from it, so that all models meet the same pairs.
template <class Real>
void steps(benchmark::State& state, Model model) {
  const auto dimensions = static_cast<int>(state.range(0));
  const Index side = state.range(1);
  const Scene scene = scene_of(model, dimensions);
  std::vector<Particle<Real>> particles(side * side * (dimensions == 3 ? side : 1));
  RandomKey key;
  const auto near = [&](Index cell) {
    ++key.element;
    return static_cast<Real>(static_cast<double>(cell) + 0.3 * uniform(key));
  };
  for (Index i = 0; i < std::ssize(particles); ++i) {
    particles[i].id = i;
    particles[i].position = {near(i % side), near(i / side % side),
                             dimensions == 3 ? near(i / side / side) : 0};
  }
  const auto ranks = lone_rank();
  Counters counters;
  const auto simulation = make_simulation<Real>(scene, {}, *ranks, counters);
  while (state.KeepRunning()) {
    simulation->set_particles(particles);
    simulation->step(1, 1);
  }
  if (simulation->first_lost()) state.SkipWithError("a particle was lost");
  state.SetItemsProcessed(state.iterations() * std::ssize(particles));
}

void in_double(benchmark::State& state, Model model) { steps<double>(state, model); }
void in_single(benchmark::State& state, Model model) { steps<float>(state, model); }

void sizes(benchmark::internal::Benchmark* family) {
  family->ArgNames({"dimensions", "side"})->Unit(benchmark::kMillisecond);
  family->ArgsProduct({{2}, {8, 100, 316}})->Args({3, 22});
}

BENCHMARK_CAPTURE(in_double, plain, Model::plain)->Apply(sizes);
BENCHMARK_CAPTURE(in_double, radial, Model::radial)->Apply(sizes);
BENCHMARK_CAPTURE(in_double, viscosity, Model::viscosity)->Apply(sizes);
BENCHMARK_CAPTURE(in_double, one_layer, Model::one_layer)->Apply(sizes);
BENCHMARK_CAPTURE(in_double, two_layer, Model::two_layer)->Apply(sizes);
BENCHMARK_CAPTURE(in_single, plain, Model::plain)->Apply(sizes);
BENCHMARK_CAPTURE(in_single, radial, Model::radial)->Apply(sizes);
BENCHMARK_CAPTURE(in_single, viscosity, Model::viscosity)->Apply(sizes);
BENCHMARK_CAPTURE(in_single, one_layer, Model::one_layer)->Apply(sizes);
BENCHMARK_CAPTURE(in_single, two_layer, Model::two_layer)->Apply(sizes);

}  // namespace
}  // namespace lissom::pbf

BENCHMARK_MAIN();
