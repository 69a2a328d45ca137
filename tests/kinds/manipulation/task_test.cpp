#include "kinds/manipulation/task.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "config/parse.hpp"
#include "config/resolve.hpp"
#include "exec/counters.hpp"
#include "solvers/coupled/bodies.hpp"
#include "solvers/coupled/checks.hpp"
#include "studies/manipulation/controls.hpp"
#include "studies/manipulation/snapshot.hpp"

namespace lissom::kinds::tasks {
namespace {

using namespace manipulation;
using optimize::Start;
using Row = std::vector<double>;
using Vector = Vec3<double>;

Task task_from(const std::string& yaml) {
  const config::Node node = config::resolve(config::parse_document(yaml, {"test.yaml", {}}),
                                            task_key({config::any("plan", "").optional()}), "task",
                                            config::Extent::whole);
  std::vector<std::string> warnings;
  return read_task(config::Value(node, "task"), "", warnings);
}

Task built_in(const std::string& name) {
  return task_from(name == "gathering" ? "{extends: gathering, solver: {cell: 0.033}}" : name);
}

/// A wire in the air. One gripper holds a vertex, and the other an edge.
Task wire(const std::string& more = "") {
  return task_from(R"(
    rods:
      - curve: {from: [0.4, -0.1, 0.2], to: [0.4, 0.1, 0.2]}
        elements: 8
        radius: 0.005
        material: {youngs_modulus: 3.0e+5, density: 1000, damping: 5}
    grippers: [{vertex: 0, base: [0, -0.3]}, {vertex: 6, holds: edge, base: [0, 0.3]}]
    reward:
      terms:
        - {term: distance, of: {rod: 0}, to: {point: [0.5, 0, 0.1]}, weight: -1}
        - {term: distance, of: {grippers: [0]}, to: {grippers: [1]}, weight: 1}
    success: [{test: position, of: {vertex: 4}, at_most: 0.1}]
    )" + more);
}

/// Different for each number, step and variant, and within the usual limits.
Row actions_of(const Task& task, int step, int variant) {
  Row actions(6 * task.grippers.size());
  for (std::size_t k = 0; k < actions.size(); ++k) {
    actions[k] = 0.005 * std::sin(1 + 1.7 * static_cast<double>(k) + 0.9 * step + 2.3 * variant);
  }
  return actions;
}

struct Batch {
  Batch(const Task& own, const std::vector<Start>& starts, const Settings& settings = {})
      : task(own), lanes(starts.size()), all(make_environments(own, settings, counters)) {
    all->reset(starts);
  }
  explicit Batch(const Task& own) : Batch(own, {Start{}}) {}

  Row step(const Row& actions) const {
    Row rewards(lanes);
    all->step(actions, rewards);
    return rewards;
  }
  /// Lane k plays the variant `first + k`.
  Row play(int number, int first = 0) const {
    Row actions;
    for (std::size_t k = 0; k < lanes; ++k) {
      std::ranges::copy(actions_of(task, number, first + static_cast<int>(k)),
                        std::back_inserter(actions));
    }
    return step(actions);
  }
  Row observe() const {
    Row observations(lanes * all->problem().observations);
    all->observe(observations);
    return observations;
  }
  Row weights() const {
    Row row(lanes * all->problem().observations);
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = std::cos(3.0 * static_cast<double>(k % all->problem().observations));
    }
    return row;
  }
  /// By step and then by lane, of the rewards plus the weighted observations.
  std::vector<Row> gradient(int steps, int first = 0) const {
    all->record(steps);
    for (int k = 0; k < steps; ++k) play(k, first);
    std::vector<Row> slopes(steps, Row(lanes * all->problem().actions()));
    for (int k = steps; k-- > 0;) all->retreat(Row(lanes, 1), weights(), slopes[k]);
    all->finish();
    return slopes;
  }
  const Snapshot& now(int lane = 0) const { return all->snapshot(lane); }

  Task task;
  std::size_t lanes;
  Counters counters;
  std::unique_ptr<TaskEnvironments> all;
};

Row part_of(const Row& row, std::size_t lane, std::size_t lanes) {
  const auto width = static_cast<Index>(row.size() / lanes);
  const auto first = row.begin() + static_cast<Index>(lane) * width;
  return {first, first + width};
}

/// In one direction that has a part along every action.
void expect_finite_differences(const Task& task, int steps, double nudge = 1e-7) {
  Batch batch(task);
  const std::vector<Row> slopes = batch.gradient(steps);
  const auto loss_at = [&](double change) {
    batch.all->reset(std::vector{Start{}});
    double loss = 0;
    for (int k = 0; k < steps; ++k) {
      Row actions = actions_of(task, k, 0);
      for (std::size_t i = 0; i < actions.size(); ++i) {
        actions[i] += std::copysign(change, change * slopes[k][i]);
      }
      loss += batch.step(actions)[0];
      const Row observations = batch.observe();
      loss = std::inner_product(observations.begin(), observations.end(), batch.weights().begin(),
                                loss);
    }
    return loss;
  };
  double expected = 0;
  for (const Row& row : slopes) {
    for (const double slope : row) expected += std::abs(slope);
  }
  EXPECT_GT(expected, 1);
  EXPECT_NEAR((loss_at(nudge) - loss_at(-nudge)) / (2 * nudge), expected, 1e-5 * expected);
}

TEST(Tasks, HaveExactGradientsThrough200Substeps) {
  const config::Key key = task_key();
  for (const std::string& name : key.children.front().words) {
    SCOPED_TRACE(name);
    Task task = built_in(name);
    // The wire passes a switch of its step within 1e-7.
    expect_finite_differences(task, 2, name == "letter_art" ? 1e-8 : 1e-7);
    // An inextensible rope that is taut between two grips is nearly singular, and there the two
    // derivatives differ by 5e-9.
    if (name == "wiring_ring") task.grippers.pop_back();

    const Controls controls(task);
    const std::vector<Vector>& positions = task.model.rods.start.positions;
    std::vector<HandMove> moves;
    moves.reserve(task.grippers.size());
    for (const Gripper& gripper : task.grippers) {
      moves.emplace_back(task, gripper, grasp(task, gripper, positions),
                         Placing{{0.005, -0.006, 0.004}, {}});
    }
    std::vector<rod::Control> frames;
    controls.fill(positions, moves, frames);
    const std::vector last(frames.end() - task.model.controls(), frames.end());
    // No task is differentiated by its materials.
    coupled::test::expect_exact_gradients({task.model, task.dt, 100, {last, last}}, false);
  }
}

TEST(Environments, GradientsPassTurnsLimitsAndTheRelease) {
  expect_finite_differences(wire("steps: 4\n    release_wait: 0.03"), 5);
  // The second hand starts 0.512 m from its base, and both at a height of 0.2 m.
  expect_finite_differences(wire("arms: {reach: 0.513, lowest: 0.198}"), 6);
  expect_finite_differences(wire("arms: {lag: 0, lowest: 0.21}"), 4);
  expect_finite_differences(
      wire("bodies: [{shape: {sphere: {center: [0.427, -0.1, 0.2], radius: 0.02}}}]"), 3);
}

TEST(Environments, ClippingShortensOnlyWhatIsTooLong) {
  const auto slope_with = [](double clip) {
    return Batch(wire(), {Start{}}, {.processor = {}, .clip = clip}).gradient(1)[0][0];
  };
  EXPECT_EQ(slope_with(1e12), slope_with(0));
  // What passes through the scene grows as the limit does, and the hand's own part stays.
  const double rise = slope_with(0.2) - slope_with(0.1);
  EXPECT_GT(std::abs(rise), 1e-4);
  EXPECT_NEAR(slope_with(0.4) - slope_with(0.2), 2 * rise, 1e-12);
}

TEST(Environments, AHandLagsAndItsArmFollows) {
  const Batch batch(wire());
  const Vector start = batch.now().hands[0].now.position;
  Row actions(12);
  actions[0] = actions[6] = 0.01;
  actions[11] = 0.2;
  batch.step(actions);
  for (int k = 1; k < 5; ++k) batch.step(Row(12));

  const double share = 1 - std::exp(-1);
  const Snapshot& now = batch.now();
  const std::vector<Vector>& x = now.state.rods.positions;
  EXPECT_LT(norm(x[0] - start - Vector{0.01 * share, 0, 0}), 1e-12);
  EXPECT_LT(norm(x[7] - x[6] - 0.025 * Vector{-std::sin(0.2 * share), std::cos(0.2 * share), 0}),
            1e-12);
  for (int g = 0; g < 2; ++g) {
    const Gripper& gripper = batch.task.grippers[g];
    EXPECT_LT(norm(gripper.arm.hand(now.hands[g].joints).position - x[gripper.vertex]), 1e-5);
  }
}

TEST(Environments, AHandStopsAtItsLimitsAtThoseOfItsArmAndAtAWall) {
  Task task = wire();
  task.grippers.pop_back();
  task.reward.terms.pop_back();
  const auto end_of = [&](const Vector& move) {
    const Batch batch(task);
    for (int k = 0; k < 100; ++k) {
      batch.step({move.x, move.y, move.z, 0, 0, 0});
      EXPECT_TRUE(arm_agrees(task.grippers[0], batch.now().hands[0]));
    }
    return batch.now().hands[0].now.position - task.grippers[0].arm.base;
  };
  const Vector far = end_of({0.008, 0, -0.006});
  EXPECT_NEAR(norm(far), 0.85, 1e-4);
  EXPECT_NEAR(far.z, 0.03, 1e-6);
  // From the shoulder, 0.333 m up, the links and the hand add up to 0.95 m.
  task.reach = 5;
  EXPECT_THAT(norm(end_of({0.01, 0, 0}) - Vector{0, 0, 0.333}),
              testing::AllOf(testing::Gt(0.8), testing::Lt(0.96)));
  task.model.rigid = rigid::make_model(
      {}, std::vector{coupled::test::fixed_body(geometry::Box{{1, 0, 0}, {1, 1, 1}}, 0)}, 0.005);
  EXPECT_LT(norm(end_of({0.008, 0.001, 0}) - Vector{0.4955, 0.295, 0.2}), 1e-3);
}

TEST(Environments, NoBitDependsOnTheBatchOrOnBeingSaved) {
  const Task task = task_from("{extends: slingshot, steps: 3, release_wait: 0.02}");
  const std::vector<Start> starts{{}, {true, 3, 0}, {true, 3, 1}};
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const Batch batch(task, starts, {.precision = precision, .processor = {.threads = 2}});
    const Vector shift = batch.now(1).state.rods.positions[0] - task.model.rods.start.positions[0];
    EXPECT_TRUE(shift.x != 0 && std::abs(shift.x) < 0.05 && std::abs(shift.y) < 0.025);
    EXPECT_NE(batch.all->save(1), batch.all->save(2));
    const std::vector<Row> slopes = batch.gradient(3);
    batch.all->reset(starts);
    for (int k = 0; k < 3; ++k) batch.play(k);

    for (int lane = 0; lane < 3; ++lane) {
      const Batch alone(task, {starts[lane]}, {.precision = precision, .processor = {}});
      EXPECT_EQ(alone.gradient(3, lane)[0], part_of(slopes[0], lane, 3));
      alone.all->reset(std::vector{starts[lane]});
      alone.play(0, lane);
      // Its neighbour is a step behind, and so does not let go with it.
      const Batch resumed(task, {Start{}, Start{}}, {.precision = precision, .processor = {}});
      resumed.all->restore(0, alone.all->save(0));
      for (int k = 1; k < 3; ++k) resumed.play(k, lane);
      EXPECT_EQ(resumed.all->save(0), batch.all->save(lane));
      EXPECT_FALSE(resumed.now(1).status.has_ended);
    }
  }
}

TEST(Environments, OneThatDivergesEndsAndLeavesItsNeighbourAlone) {
  const Batch batch(wire(), {Start{}, Start{}});
  Snapshot broken = batch.now(1);
  broken.state.rods.velocities[3].x = 1e20;
  const auto start = [&] {
    batch.all->reset(std::vector<Start>(2));
    batch.all->restore(1, bytes_of(broken));
  };
  const Batch alone(wire());
  start();
  for (int k = 0; k < 2; ++k) EXPECT_EQ(batch.play(k), (Row{alone.play(k)[0], 0}));
  EXPECT_TRUE(batch.now(1).status.has_diverged && batch.now(1).status.has_ended);
  EXPECT_EQ(batch.now(1).status.step, 1);
  EXPECT_TRUE(std::ranges::all_of(batch.observe(), [](double x) { return std::isfinite(x); }));

  start();
  const Row slopes = batch.gradient(2).front();
  EXPECT_EQ(part_of(slopes, 0, 2), Batch(wire()).gradient(2).front());
  EXPECT_EQ(part_of(slopes, 1, 2), Row(12));
}

TEST(Environments, ABrokenRuleEndsAnEpisodeButKeepsItsGradient) {
  // The first hand passes this 3 steps on.
  const Task task =
      wire("failure: [{test: position, of: {grippers: [0]}, axis: [1, 0, 0], at_least: 0.403}]");
  const Batch batch(task);
  Row rewards(5);
  for (int k = 0; k < 5; ++k) rewards[k] = batch.play(k)[0];
  EXPECT_EQ(batch.now().broken_rule, 0);
  EXPECT_EQ(batch.now().status.step, 3);
  EXPECT_EQ(std::ranges::count(rewards, 0), 3);
  expect_finite_differences(task, 5);
}

TEST(Environments, AStageStartsWhereAnotherEndedAndMayLetGo) {
  Task task = wire();
  const Batch first(task);
  for (int k = 0; k < 5; ++k) first.play(k);
  EXPECT_FALSE(first.all->has_succeeded(0));

  start_from(task, first.now().state);
  task.grippers[0].vertex = 2;
  task.steps = 1;
  task.release_wait = 0.3;
  const Batch second(task);
  EXPECT_EQ(second.now().state.rods.velocities, first.now().state.rods.velocities);
  EXPECT_EQ(second.now().hands[0].now.position, first.now().state.rods.positions[2]);
  second.step(Row(12));
  // A fall against damping of 5 /s: g (t - (1 - exp(-5 t)) / 5) / 5.
  EXPECT_NEAR(second.now().state.rods.positions[4].z, 0.2 - 0.284, 0.02);
  EXPECT_TRUE(second.all->has_succeeded(0));
}

}  // namespace
}  // namespace lissom::kinds::tasks
