#include "solvers/coupled/checks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "math/random.hpp"
#include "solvers/coupled/duals.hpp"
#include "solvers/coupled/packing.hpp"

namespace lissom::coupled::test {
namespace {

using Row = std::vector<double>;

double random_sign(std::uint64_t stream, std::size_t element) {
  const double draw = 2 * uniform({.stream = stream, .element = element}) - 1;
  return draw + std::copysign(0.5, draw);
}

Row weights_after(std::size_t interval, std::size_t size) {
  Row weights(size);
  for (std::size_t k = 0; k < size; ++k) weights[k] = random_sign(interval + 1, k);
  return weights;
}

Row row_of(const std::vector<Control>& controls) {
  const auto* const first = reinterpret_cast<const double*>(controls.data());
  return {first, first + controls.size() * Array<rod::ControlOf>::stride};
}

/// All by lane: the last state, and the derivatives of the loss.
struct Outcome {
  Row last;
  Variation by;
};

std::vector<Outcome> outcomes_of(std::span<const Episode> episodes, Precision precision,
                                 const Processor& processor) {
  std::vector<const Model*> models;
  Row dts;
  for (const Episode& episode : episodes) {
    models.push_back(&episode.model);
    dts.push_back(episode.dt);
  }
  Counters counters;
  Packing packing(models, 1);
  const auto simulation = make_simulation(models, dts, precision, processor, counters);
  const std::size_t intervals = episodes.front().controls.size();
  const auto lanes = static_cast<int>(episodes.size());

  simulation->record(static_cast<Index>(intervals) * episodes.front().stride);
  for (std::size_t k = 0; k < intervals; ++k) {
    std::vector<Steps> steps;
    for (const Episode& episode : episodes) steps.push_back({1, episode.controls[k]});
    simulation->advance(steps, episodes.front().stride);
  }
  std::vector<Outcome> outcomes(lanes);
  for (int lane = 0; lane < lanes; ++lane) {
    EXPECT_EQ(simulation->failure(lane), std::nullopt);
    outcomes[lane].last = packing.row_of(simulation->state(lane));
  }
  for (std::size_t k = intervals; k-- > 0;) {
    const State seed = packing.state_of(weights_after(k, packing.state_places().size()));
    for (int lane = 0; lane < lanes; ++lane) simulation->add_adjoint(lane, seed);
    const auto controls = simulation->retreat();
    for (int lane = 0; lane < lanes; ++lane) {
      const Row row = row_of(controls[lane]);
      Row& all = outcomes[lane].by.controls;
      all.insert(all.begin(), row.begin(), row.end());
    }
  }
  for (int lane = 0; lane < lanes; ++lane) {
    outcomes[lane].by.state = packing.row_of(simulation->adjoint(lane));
  }
  const std::vector<Materials> materials = simulation->finish();
  for (int lane = 0; lane < lanes; ++lane) {
    outcomes[lane].by.materials = packing.row_of(materials[lane]);
  }
  return outcomes;
}

/// A direction in which each number adds about as much to the derivative, so that none can hide.
Row even_direction(const Row& adjoint, const Row& scales) {
  double largest = 1e-300;
  for (std::size_t k = 0; k < adjoint.size(); ++k) {
    largest = std::max(largest, std::abs(adjoint[k] * scales[k]));
  }
  Row direction;
  for (std::size_t k = 0; k < adjoint.size(); ++k) {
    const double weight = std::abs(adjoint[k] * scales[k]) + 1e-4 * largest;
    direction.push_back(random_sign(0, k) * scales[k] / weight);
  }
  return direction;
}

void expect_same(const Row& found, const Row& expected, const std::string& what) {
  ASSERT_EQ(found.size(), expected.size()) << what;
  for (std::size_t k = 0; k < found.size(); ++k) {
    ASSERT_EQ(std::bit_cast<std::uint64_t>(found[k]), std::bit_cast<std::uint64_t>(expected[k]))
        << what << ", number " << k << ": " << found[k] << " for " << expected[k];
  }
}

void expect_same(const Outcome& found, const Outcome& expected, const std::string& where) {
  expect_same(found.last, expected.last, "state " + where);
  expect_same(found.by.state, expected.by.state, "adjoint " + where);
  expect_same(found.by.materials, expected.by.materials, "materials " + where);
  expect_same(found.by.controls, expected.by.controls, "controls " + where);
}

}  // namespace

void expect_exact_gradients(const Episode& episode, bool by_materials) {
  const Outcome outcome = outcomes_of({&episode, 1}, Precision::float64, {}).front();
  const Model* const only = &episode.model;
  Packing packing({&only, 1}, 1);
  std::vector<Row> weights;
  weights.reserve(episode.controls.size());
  for (std::size_t k = 0; k < episode.controls.size(); ++k) {
    weights.push_back(weights_after(k, outcome.last.size()));
  }
  const auto check = [&](Row Variation::* part, const char* name) {
    const Row& adjoint = outcome.by.*part;
    if (adjoint.empty()) return;
    Variation direction;
    direction.*part = even_direction(adjoint, part == &Variation::materials
                                                  ? packing.row_of(episode.model.materials())
                                                  : Row(adjoint.size(), 1));
    double slope = 0;
    double square = 0;
    for (std::size_t k = 0; k < adjoint.size(); ++k) {
      slope += adjoint[k] * (direction.*part)[k];
      square += std::pow(adjoint[k] * (direction.*part)[k], 2);
    }
    EXPECT_GT(square, 0) << name;
    EXPECT_NEAR(slope, slope_by_duals(episode, direction, weights), 1e-9 * std::sqrt(square))
        << name;
  };
  check(&Variation::state, "by the state");
  if (by_materials) check(&Variation::materials, "by the materials");
  check(&Variation::controls, "by the controls");
}

void expect_same_bits(std::span<const Episode> episodes, Precision precision) {
  const bool can_share = largest_batch(episodes.front().model) > 1;
  const auto all = [&](const Processor& processor) {
    if (can_share) return outcomes_of(episodes, precision, processor);
    std::vector<Outcome> outcomes;
    for (const Episode& each : episodes) {
      outcomes.push_back(outcomes_of({&each, 1}, precision, processor).front());
    }
    return outcomes;
  };
  const std::vector<Outcome> batch = all({});
  const std::vector<Outcome> threads = all({.threads = 2});
  const std::vector<Outcome> card = all({.device = DeviceKind::cuda});
  for (std::size_t lane = 0; lane < episodes.size(); ++lane) {
    SCOPED_TRACE(lane);
    const Episode& episode = episodes[lane];
    ASSERT_EQ(batch_key(episode.model), batch_key(episodes.front().model));
    const Outcome alone = outcomes_of({&episode, 1}, precision, {}).front();
    expect_same(batch[lane], alone, "in a batch");
    expect_same(threads[lane], alone, "on threads");
    expect_same(card[lane], alone, "on the card");

    State state = episode.model.start();
    for (const std::vector<Control>& controls : episode.controls) {
      Lone resumed(episode.model, episode.dt, precision);
      resumed->set_state(0, state);
      state = resumed.advance(controls, episode.stride);
    }
    const Model* const only = &episode.model;
    expect_same(Packing({&only, 1}, 1).row_of(state), alone.last, "state when resumed");
  }
}

}  // namespace lissom::coupled::test
