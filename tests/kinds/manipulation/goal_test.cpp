#include "kinds/manipulation/goal.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <string>

#include "base/error.hpp"
#include "config/parse.hpp"
#include "config/resolve.hpp"
#include "studies/manipulation/arm.hpp"

namespace lissom::kinds::tasks {
namespace {

using namespace manipulation;
using Point = Vec3<double>;
constexpr double pi = std::numbers::pi;

config::Node resolved(const config::Key& key, const std::string& text) {
  return config::resolve(config::parse_document(text, {"plan", {}}), key, key.name,
                         config::Extent::whole);
}

/// Rod 0 is straight, with 11 vertices 0.02 apart, and rod 1 a loop of 12 about (0, 1). The bodies
/// are a ball, a cube, a ring and a lying cylinder.
struct Scene {
  coupled::Model model;
  coupled::State state;
  std::vector<geometry::Pose<double>> grippers{{{0, 0, 0.5}, pointing_down(0), {}, {}}};

  Scene() {
    add_rod(11, false, [](int k) { return Point{0.02 * k, 0, 0.01}; });
    add_rod(12, true, [](int k) {
      return Point{0.1 * std::cos(pi * k / 6), 1 + 0.1 * std::sin(pi * k / 6), 0.01};
    });
    std::vector<rigid::BodyShape> bodies(4);
    bodies[0].shape = geometry::Sphere{{0.1, 0.3, 0.05}, 0.05};
    bodies[1].shape = geometry::Box{{0.1, 0.5, 0.24}, {0.08, 0.08, 0.4}};
    bodies[2].shape = geometry::Torus{{0.05, 0, 0.02}, {1, 0, 0}, 0.04, 0.008};
    bodies[3].shape = geometry::Cylinder{{2, 0, 0.3}, {0.6, 0.8, 0}, 0.1, 0.2};
    bodies[0].freedom = bodies[1].freedom = bodies[3].freedom = rigid::Freedom::free;
    model.rigid = rigid::make_model(rigid::Floor{}, bodies, 0.01);
    model.mpm.bodies = {{.first = 0, .particles = 2}};
    model.mpm.radii = {0.005, 0.005};
    model.mpm.start.particles.resize(2);
    model.mpm.start.particles[0].position = {0.1, -0.2, 0.01};
    model.mpm.start.particles[1].position = {0.1, -0.4, 0.01};
    state = model.start();
  }

  void add_rod(int count, bool closed, const std::function<Point(int)>& place) {
    rod::Model& rods = model.rods;
    const auto first = static_cast<int>(rods.start.positions.size());
    rods.rods.push_back({first, static_cast<int>(rods.edges.size()), count, closed});
    for (int k = 0; k < count; ++k) rods.start.positions.push_back(place(k));
    for (int k = 0; k < rods.rods.back().edges(); ++k) {
      rods.edges.push_back(
          {first + k, first + (k + 1) % count, norm(place(k + 1) - place(k)), 0.01});
    }
  }

  Sight sight() const { return {model, state, grippers}; }
  Reward reward(const std::string& text) const {
    return read_reward(config::Value(resolved(reward_key(), text), "reward"), model, 1);
  }
  double term(const std::string& text) const {
    return reward("terms: [{weight: 1, term: " + text + "}]").value(sight());
  }
  Rules rules(const std::string& success) const {
    return {read_success(config::Value(resolved(success_key(), success), "success"), model, 1), {}};
  }
  double test(const std::string& text) const {
    const Rules one = rules("[{at_least: 0, test: " + text + "}]");
    return one.verdicts(sight(), one.start(sight())).front().value;
  }

  /// Every number that a reward can depend on.
  std::vector<double*> numbers() {
    std::vector<double*> all;
    const auto add = [&](Point& point) { all.insert(all.end(), {&point.x, &point.y, &point.z}); };
    for (Point& point : state.rods.positions) add(point);
    for (auto& [position, rotation, velocity, spin] : state.rigid.bodies) {
      for (Point* const point : {&position, &rotation.x, &rotation.y, &rotation.z}) add(*point);
    }
    for (mpm::Particle& particle : state.mpm.particles) add(particle.position);
    add(grippers[0].position);
    return all;
  }
};

TEST(Terms, HaveTheValuesOfTheirDefinitions) {
  const Scene scene;
  for (const auto& [text, expected] : std::vector<std::pair<std::string, double>>{
           {"distance, of: {rod: 0}, to: {point: [0, 0, 0.01]}", 0.02 * 55},
           {"distance, of: {rod: 0}, to: {point: [0, 0, 7]}, planar: true, mean: true", 0.1},
           {"distance, of: {soft_bodies: [0], grippers: [0]}, to: {rod: 0}", 0.3 + 0.49},
           {"distance, of: {bodies: [0], anchor: [0.2, 0.4, 0.01]}, to: {vertex: -1}", 0.4},
           {"curve_distance, of: {point: [0.03, 0.5, 0.01]}, to: {rod: 0}", 0.5},
           {"matched_distance, of: {vertices: [0, 2]}, to: {points: [[0, 0, 0.01], [1, 0, 0.01]]}",
            0.48 + 0.96},
           {"chamfer, of: {rod: 0}, to: {point: [-1, 0, 0.01]}", 1.1 + 1},
           {"aligned_chamfer, of: {rod: 0}, to: {points: [[5, 5, 1], [5.12, 5.16, 1]]}", 0},
           {"aligned_rms, of: {vertices: [0, 2]}, to: {points: [[5, 5, 1], [5, 5.1, 1]]}",
            0.03 * std::sqrt(2.0 / 3)},
           {"position, of: {bodies: [1]}, axis: [0, 2, 0]", 0.5},
           {"position, of: {rod: 0}, axis: [1, 0, 0], beyond: 0.15, cap: 0.04", 0.01 + 0.03 + 0.04},
           {"position, of: {rod: 0}, axis: [1, 0, 0], short_of: 0.03, squared: true", 0.001},
           {"position, of: {vertices: [0, 2]}, axis: [-1, 0, 0], absolute: true, target: 0.03",
            0.05},
           {"nearest_height, of: {bodies: [0]}, to: {rod: 0}", -0.04},
           {"sweep, of: {rod: 0}, to: {point: [0.1, -0.1, 0]}", -0.25},
           {"winding, of: {rod: 1}, to: {points: [[0, 1, 0], [0.05, 1, 9], [0.2, 1, 0]]}", 2},
           {"winding, of: {rod: 1, vertices: [0, 6]}, to: {points: [[0, 1.05, 0], [0, 0.95, 0]]}",
            1},
           {"turning, of: {rod: 1}", 2 * pi},
           {"turning, of: {rod: 1, vertices: [2, 9]}, to: {points: [[0, 0, 0], [1, 0, 0], [1, -1, "
            "0]]}",
            pi / 2},
           {"stretch, of: {rod: 1}", 0},
           {"average_crossings, of: {rod: 1}, radius: 0.02", 0},
           {"crowding, of: {rod: 0}, radius: 0.05", 2 * 8 * 0.01 * 0.01}}) {
    EXPECT_NEAR(scene.term(text), expected, 1e-12) << text;
  }
}

TEST(Terms, AlignEitherEndFirstButNotAMirrorImage) {
  Scene scene;
  for (int k = 8; k < 11; ++k) scene.state.rods.positions[k] = {0.14, 0.02 * (k - 7), 0.01};
  const std::string start = "aligned_rms, of: {rod: 0}, to: {points: ";
  EXPECT_NEAR(scene.term(start + "[[0, 0.14, 0], [0, 0, 0], [0.06, 0, 0]]}"), 0, 1e-12);
  EXPECT_NEAR(scene.term(start + "[[0.06, 0, 0], [0, 0, 0], [0, 0.14, 0]]}"), 0, 1e-12);
  EXPECT_GT(scene.term(start + "[[0, 0.14, 0], [0, 0, 0], [-0.06, 0, 0]]}"), 0.015);
}

TEST(Terms, AverageTheCrossingsOfAllViews) {
  // Two long strands, one just over the other, cross in nearly all views. The rest lies far off.
  Scene scene;
  scene.add_rod(402, false, [](int k) {
    return k <= 200 ? Point{0.01 * (k - 100), 0, 0} : Point{0, 0.01 * (k - 301), 0.02};
  });
  scene.state = scene.model.start();
  // The solid angle of a square of side 2 from 0.02 above its centre, over 2 pi.
  const double exact = 4 * std::asin(1 / (1 + 0.02 * 0.02)) / (2 * pi);
  EXPECT_NEAR(scene.term("average_crossings, of: {rod: 2}, radius: 1e-6"), exact, 0.005);
}

TEST(Terms, HaveTheSlopesOfFiniteDifferences) {
  Scene scene;
  const std::vector<double*> numbers = scene.numbers();
  for (std::size_t k = 0; k < numbers.size(); ++k) *numbers[k] += 0.013 * std::sin(0.7 * k * k);
  const std::string shape = "to: {points: [[0, 0, 0], [0.1, 0, 0.02], [0.1, 0.1, 0]]}";
  for (const std::string& text : std::vector<std::string>{
           "distance, of: {soft_bodies: [0], grippers: [0], bodies: [1]}, to: {rod: 0}",
           "distance, of: {rod: 0}, to: {bodies: [0], anchor: [0, 0.1, 0.2]}, planar: true",
           "distance, of: {rod: 0}, to: {rod: 1}, beyond: 0.905, squared: true, mean: true",
           "distance, of: {rod: 0}, to: {bodies: [2]}, short_of: 0.1, cap: 0.06",
           "curve_distance, of: {rod: 0}, to: {rod: 1}",
           "curve_distance, of: {rod: 0}, " + shape,
           "matched_distance, of: {rod: 0}, to: {rod: 1, vertices: [1, 11]}, target: 1",
           "chamfer, of: {rod: 0}, to: {rod: 1}",
           "aligned_chamfer, of: {rod: 0}, " + shape,
           "aligned_chamfer, planar: true, of: {rod: 1}, " + shape,
           "aligned_rms, of: {rod: 0}, " + shape,
           "position, of: {rod: 0}, axis: [0, 1, 0], absolute: true",
           "nearest_height, of: {bodies: [0, 1]}, to: {rod: 0}",
           "sweep, of: {rod: 0}, to: {bodies: [0], soft_bodies: [0]}, absolute: true",
           "turning, of: {rod: 0}",
           "turning, of: {rod: 0}, to: {rod: 1, vertices: [0, 5]}",
           "stretch, of: {rod: 1}",
           "stretch, of: {vertices: [2, 7]}",
           "average_crossings, of: {rod: 0}, radius: 0.02",
           "average_crossings, of: {rod: 1}, radius: 0.02",
           "crowding, of: {rod: 0}, radius: 0.09"}) {
    const Reward reward = scene.reward(
        "{exponential: true, offset: 0.2, terms: [{weight: -0.3, term: " + text + "}]}");
    Scene by = scene;
    const std::vector<double*> slopes = by.numbers();
    for (double* const slope : slopes) *slope = 0;
    const Slopes into{by.state, {&by.grippers[0].position, 1}};
    reward.add_value_slopes(scene.sight(), 2, into);
    reward.add_loss_slopes(scene.sight(), -0.5, into);
    double largest = 0;
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      const double was = *numbers[k];
      const auto at = [&](double shift) {
        *numbers[k] = was + shift;
        return 2 * reward.value(scene.sight()) - 0.5 * reward.loss(scene.sight());
      };
      const double expected = (at(1e-7) - at(-1e-7)) / 2e-7;
      *numbers[k] = was;
      // Rounding leaves 1e-16 / 1e-7 of a value near 2.
      EXPECT_NEAR(*slopes[k], expected, 2e-8 + 1e-7 * std::abs(expected)) << text << ", " << k;
      largest = std::max(largest, std::abs(expected));
    }
    EXPECT_GT(largest, 1e-3) << text;
  }
}

TEST(Terms, MayCountInTheRewardOrTheLossAlone) {
  const Scene scene;
  const Reward reward = scene.reward(R"({"offset": 1, "exponential": true, "terms": [
      {"term": "position", "of": {"grippers": [0]}, "weight": -2},
      {"term": "position", "of": {"bodies": [0]}, "weight": 10, "only": "reward"},
      {"term": "position", "of": {"vertex": 0}, "weight": -300, "only": "loss"}]})");
  EXPECT_DOUBLE_EQ(reward.value(scene.sight()), std::exp(0.5));
  EXPECT_DOUBLE_EQ(reward.loss(scene.sight()), 4);
}

TEST(Tests, HaveTheValuesOfTheirDefinitions) {
  const Scene scene;
  for (const auto& [text, expected] : std::vector<std::pair<std::string, double>>{
           {"spread, of: {rod: 0}", 0.2},
           {"surface_distance, of: {vertex: 5}, to: {bodies: [0, 1]}",
            std::hypot(0.3, 0.04) - 0.05},
           {"gap, of: {rod: 0}, to: {rod: 1}", 0.88},
           {"gap, of: {rod: 0}, to: {floor: true}", 0},
           {"gap, of: {bodies: [2]}, to: {rod: 0}", 0.04 - 0.008 - 0.01 - 0.01},
           {"gap, of: {bodies: [0]}, to: {bodies: [1]}", 0.11},
           {"gap, of: {floor: true}, to: {bodies: [1]}", 0.04},
           {"gap, of: {bodies: [3]}, to: {floor: true}", 0.2},
           {"gap, of: {soft_bodies: [0]}, to: {rod: 0}", 0.185},
           {"gap, of: {grippers: [0]}, to: {floor: true}", 0.5374},
           {"gap, of: {rod: 0}, to: {grippers: [0]}", 0.5174},
           {"linking, of: {rod: 1}, to: {points: [[0, 1, -1], [0, 1, 1], [5, 1, 0]]}", 1},
           {"knot_determinant, of: {rod: 1}", 1},
           {"crossings, of: {rod: 1}, to: {points: [[0, 0, 1], [0, 2, 1]]}", 2},
           {"threadings, of: {rod: 0}, to: {bodies: [2]}", 1},
           {"threadings, of: {rod: 0}, to: {bodies: [2]}, axis: [-1, 0, 0]", -1},
           {"threadings, of: {rod: 0}, to: {point: [0.1, 0.1, 0]}, axis: [1, 0, 0], radius: 0.1",
            0}}) {
    EXPECT_NEAR(scene.test(text), expected, 1e-12) << text;
  }
}

/// Whether it succeeds when the first vertex of rod 0 goes through these places.
bool succeeds(const std::string& condition, const std::vector<Point>& places) {
  Scene scene;
  const Rules rules = scene.rules("[{test: " + condition + "}]");
  std::vector<double> memory = rules.start(scene.sight());
  for (const Point& place : places) {
    scene.state.rods.positions[0] = place;
    rules.watch(scene.sight(), memory);
  }
  EXPECT_EQ(rules.verdicts(scene.sight(), memory)[0].holds,
            rules.has_succeeded(scene.sight(), memory));
  return rules.has_succeeded(scene.sight(), memory);
}

TEST(Success, RemembersWhatItMust) {
  const Point low{0, 0, 0.105}, high{0, 0, 0.115};
  const std::string raised = "position, of: {vertex: 0}, since_start: true, at_least: 0.1";
  EXPECT_TRUE(succeeds(raised, {low, high}));
  EXPECT_FALSE(succeeds(raised, {high, low}));
  EXPECT_TRUE(succeeds(raised + ", when: ever", {low, high, low}));
  EXPECT_FALSE(succeeds(raised + ", when: ever", {low, low}));
  EXPECT_TRUE(succeeds(raised + ", when: always", {high, high}));
  EXPECT_FALSE(succeeds(raised + ", when: always", {high, low, high}));

  const std::string unbroken = "passages, of: {rod: 0}, to: {rod: 1}, at_most: 0";
  const Point over{0.01, 1, 0.1}, under{0.01, 1, -0.1};
  EXPECT_TRUE(succeeds(unbroken, {over, low}));
  EXPECT_FALSE(succeeds(unbroken, {over, under, over}));
}

TEST(Success, TakesAShareOfTheValuesAndNoneThatIsNotFinite) {
  const std::string near = "position, of: {vertices: [0, 9]}, axis: [1, 0, 0], at_most: 0.13";
  EXPECT_TRUE(succeeds(near + ", share: 0.7", {}));
  EXPECT_FALSE(succeeds(near + ", share: 0.71", {}));
  EXPECT_TRUE(succeeds("position, of: {rod: 0}, at_least: 1, share: 0", {{0, 0, 2}}));
  EXPECT_FALSE(succeeds("position, of: {rod: 0}, at_least: 1, share: 0", {}));
  EXPECT_FALSE(succeeds("knot_determinant, of: {rod: 0}, at_most: 1", {{std::nan(""), 0, 0}}));
  EXPECT_FALSE(Rules{}.has_succeeded(Scene().sight(), {}));
}

TEST(Failure, CountsForTheOptimisersThatItNames) {
  Scene scene;
  const config::Node failure = resolved(failure_key(), R"([
      {test: stretch, of: {rod: 0}, at_least: 0.05, optimizers: [cmaes]},
      {test: stretch, of: {rod: 0}, at_least: 0.1}])");
  const auto broken = [&](const char* optimizer, double pull) {
    scene.state.rods.positions[0].x = -pull;
    const Rules rules{{},
                      read_failure(config::Value(failure, "failure"), scene.model, 1, optimizer)};
    std::vector<double> memory = rules.start(scene.sight());
    const std::optional<int> rule = rules.watch(scene.sight(), memory);
    return rule ? rules.failure[*rule].name : "none";
  };
  EXPECT_EQ(broken("cmaes", 0.009), "none");
  EXPECT_EQ(broken("cmaes", 0.011), "failure.0 (stretch)");
  EXPECT_EQ(broken("", 0.011), "failure.0 (stretch)");
  EXPECT_EQ(broken("ppo", 0.011), "none");
  EXPECT_EQ(broken("ppo", 0.021), "failure.1 (stretch)");
}

std::string refusal(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Goals, RefuseWhatCannotBeMeasured) {
  const Scene scene;
  using Cases = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [text, words] :
       Cases{{"magic, of: {rod: 0}", "expected one of distance, curve_distance"},
             {"knot_determinant, of: {rod: 0}", "expected one of distance"},
             {"distance, of: {rod: 0}", "missing key reward.terms.0.to, which distance needs"},
             {"position, of: {}", "must name at least one point"},
             {"position, of: {rod: 2}", "less than 2, the number of rods"},
             {"position, of: {vertex: 11}", "from 0 to 10"},
             {"position, of: {vertices: [5, 2]}", "not before 5"},
             {"position, of: {grippers: [1]}", "less than 1, the number of grippers"},
             {"position, of: {bodies: [0, 1], anchor: [0, 0, 0]}", "anchor is for one body"},
             {"position, of: {floor: true}", "which the floor is not"},
             {"position, of: {rod: 0}, to: {rod: 1}", "to means nothing to position"},
             {"position, of: {rod: 0}, planar: true", "planar means nothing to position"},
             {"position, of: {points: [[1, 1, 1], [1, 1, 1]], samples: 5}", "some finite length"},
             {"crowding, of: {rod: 0}", "radius, which crowding needs"},
             {"stretch, of: {vertex: 3}", "only vertices, and at least two"},
             {"aligned_rms, of: {rod: 0}, to: {rod: 1}", "only points"},
             {"matched_distance, of: {rod: 0}, to: {rod: 1}", "names 12 points; expected 11"}}) {
    const std::string message = refusal([&, &term = text] { scene.term(term); });
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }
  for (const auto& [text, words] :
       Cases{{"spread, of: {rod: 0}", "success.0.at_least or success.0.at_most"},
             {"spread, of: {rod: 0}, at_least: 2, at_most: 1", "no less than at_least"},
             {"threadings, of: {rod: 0}, to: {bodies: [0]}, at_least: 1", "which is no torus"},
             {"surface_distance, of: {rod: 0}, to: {rod: 1}, at_most: 1", "only bodies"}}) {
    const std::string message =
        refusal([&, &test = text] { scene.rules("[{test: " + test + "}]"); });
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace lissom::kinds::tasks
