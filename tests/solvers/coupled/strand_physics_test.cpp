#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "solvers/coupled/strand_scenes.hpp"
#include "solvers/rod_contact/closest.hpp"

namespace lissom::coupled::test {
namespace {

using Points = std::vector<Vector>;

/// Of a closed polygon, from its crossings as seen from above: 1 if it is no knot, 3 for a trefoil.
long knot_determinant(const Points& loop) {
  struct Crossing {
    double under;
    double over;
  };
  std::vector<Crossing> crossings;
  const auto count = static_cast<int>(loop.size());
  for (int i = 0; i < count; ++i) {
    for (int j = i + 2; j < count - (i == 0 ? 1 : 0); ++j) {
      const Vector a = loop[i + 1] - loop[i];
      const Vector b = loop[(j + 1) % count] - loop[j];
      const double s = cross(loop[j] - loop[i], b).z / cross(a, b).z;
      const double t = cross(loop[j] - loop[i], a).z / cross(a, b).z;
      if (!(s >= 0 && s < 1 && t >= 0 && t < 1)) continue;
      const bool is_under = loop[i].z + s * a.z < loop[j].z + t * b.z;
      crossings.push_back(is_under ? Crossing{i + s, j + t} : Crossing{j + t, i + s});
    }
  }
  std::ranges::sort(crossings, {}, &Crossing::under);
  // Arc k ends under crossing k. Any first minor of the colouring matrix is the determinant.
  const auto arcs = static_cast<int>(crossings.size());
  std::vector<std::vector<double>> rows(arcs, std::vector<double>(arcs));
  for (int k = 0; k < arcs; ++k) {
    const auto over = std::ranges::lower_bound(crossings, crossings[k].over, {}, &Crossing::under);
    rows[k][(over - crossings.begin()) % arcs] += 2;
    rows[k][k] -= 1;
    rows[k][(k + 1) % arcs] -= 1;
  }
  double determinant = 1;
  for (int k = 0; k + 1 < arcs && determinant != 0; ++k) {
    std::swap(rows[k], *std::ranges::max_element(rows.begin() + k, rows.end() - 1, {},
                                                 [&](auto& row) { return std::abs(row[k]); }));
    determinant *= rows[k][k];
    for (int r = k + 1; r + 1 < arcs; ++r) {
      for (int c = arcs - 1; c >= k; --c) rows[r][c] -= rows[r][k] / rows[k][k] * rows[k][c];
    }
  }
  return std::lround(std::abs(determinant));
}

/// Joins the ends far outside.
Points closed_outwards(Points points) {
  Vector centre;
  for (const Vector& point : points) centre += point / static_cast<double>(points.size());
  const Vector first = centre + 50 * (points.front() - centre);
  const Vector last = centre + 50 * (points.back() - centre);
  points.insert(points.end(), {last, centre + Vector{1, 2, 100}, first});
  return points;
}

/// 50 evenly spaced points on an open trefoil with level tails.
Points overhand_knot() {
  const auto curve = [](double u) {
    return Vector{0.035 * (std::sin(u) + 2 * std::sin(2 * u)),
                  0.035 * (std::cos(u) - 2 * std::cos(2 * u)), 0.024 - 0.012 * std::sin(3 * u)};
  };
  const auto tail = [&](double u) {
    Vector way = curve(u * 1.000001) - curve(u);
    way.z = 0;
    return curve(u) + 0.168 / norm(way) * way;
  };
  Points fine{tail(-2.2)};
  for (int k = -1000; k <= 1000; ++k) fine.push_back(curve(0.0022 * k));
  fine.push_back(tail(2.2));
  std::vector<double> arcs{0};
  for (std::size_t k = 1; k < fine.size(); ++k) {
    arcs.push_back(arcs.back() + norm(fine[k] - fine[k - 1]));
  }
  Points points;
  for (int v = 0; v < 50; ++v) {
    const double arc = arcs.back() * v / 49;
    const auto k = std::upper_bound(arcs.begin(), arcs.end() - 1, arc) - arcs.begin() - 1;
    points.push_back(fine[k] + (arc - arcs[k]) / (arcs[k + 1] - arcs[k]) * (fine[k + 1] - fine[k]));
  }
  return points;
}

struct Sort {
  bool inextensible;
  Precision precision;
};

class Strands : public testing::TestWithParam<Sort> {};

struct Pulled {
  /// Each that the rope has had.
  std::set<long> determinants;
  /// In the last two thirds, by when the overlap that the knot is drawn with is gone [m].
  double deepest = 0;
  double span = 0;
};

Model knotted(const Sort& sort, double scale, double radius, const Section& section) {
  const Points points = overhand_knot();
  const auto curve = [&](double s) { return scale * points[std::lround(49 * s)]; };
  Model model = with_contact();
  launch(model, shape_along(curve, 49, radius, section), {}, sort.inextensible);
  return model;
}

/// The ends are pulled apart by a force that rises to 5 N in the first third of the time.
Pulled pull(Model model, const Sort& sort, double dt, double time) {
  std::vector<Control> controls{load(model, 0, {}), load(model, 49, {})};
  const Vector way = model.rods.start.positions.back() - model.rods.start.positions.front();
  Lone lone(model, dt, sort.precision);
  Pulled pulled;
  for (int interval = 1; interval <= 300; ++interval) {
    controls[1].force = 5 * std::min(interval / 100.0, 1.0) / norm(way) * way;
    controls[0].force = -1 * controls[1].force;
    const State state = lone.advance(controls, static_cast<int>(std::lround(time / 300 / dt)));
    const Points& now = state.rods.positions;
    pulled.determinants.insert(knot_determinant(closed_outwards(now)));
    if (interval > 100) pulled.deepest = std::max(pulled.deepest, overlap_in(model, state));
    pulled.span = norm(now.back() - now.front());
  }
  return pulled;
}

Model knotted_rope(const Sort& sort) {
  Section section = round_section(0.01, 1e4, 1e-3 / (0.02 * pi * 1e-4));
  section.stretch *= 10;
  section.twist = 0;
  section.damping = 30;
  return knotted(sort, 1, 0.01, section);
}

TEST_P(Strands, KeepAnOverhandKnotThatIsPulledTight) {
  const Pulled pulled = pull(knotted_rope(GetParam()), GetParam(), 2e-4, 3);
  EXPECT_EQ(pulled.determinants, std::set{3L});
  EXPECT_GT(pulled.deepest, 0);
  EXPECT_LT(pulled.deepest, 1e-4);
  // The reference is for a rope that stretches.
  if (!GetParam().inextensible) {
    EXPECT_NEAR(pulled.span, 0.899, 0.02 * 0.899);
  }
}

TEST_P(Strands, KeepAKnotInASutureThatIsJerkedTight) {
  constexpr double radius = 2e-4;
  Section section = rough(round_section(radius, 7.5e8, 1100), 0.2, 0.15);
  section.damping = 1e4;
  const Model model = knotted(GetParam(), 0.035, radius, section);
  const double dt = rod::stable_step(model.rods, {.force = 5}).automatic;
  const Pulled pulled = pull(model, GetParam(), dt, 2e-3);
  EXPECT_EQ(pulled.determinants, std::set{3L});
  EXPECT_GT(pulled.deepest, 0);
  EXPECT_LT(pulled.deepest, 0.02 * radius);
}

TEST(StrandsWithoutContact, LoseTheKnot) {
  const Sort sort{false, Precision::float64};
  Model model = knotted_rope(sort);
  model.contact.enabled = false;
  EXPECT_TRUE(pull(model, sort, 2e-4, 3).determinants.contains(1));
}

TEST_P(Strands, ConserveMomentumAndGainNoEnergyWhenTheyCollide) {
  Model model = with_contact();
  const Section light = rough(round_section(0.004, 1e6, 900), 0.3, 0.25);
  const Section heavy = rough(round_section(0.006, 2e6, 2000), 0.5, 0.4);
  launch(model, straight({-0.1, 0, 0}, {0.1, 0, 0}, 17, 0.004, light), {0.1, 0, 0.5},
         GetParam().inextensible);
  launch(model, straight({0, -0.06, 0.02}, {0.05, 0.1, 0.03}, 12, 0.006, heavy), {0, 0.2, -0.6},
         GetParam().inextensible);
  const rod::Measures before = rod::measure(model.rods, model.rods.start, {});
  const State state = Lone(model, 5e-5, GetParam().precision).advance({}, 1500);
  const rod::Measures after = rod::measure(model.rods, state.rods, {});
  const double tolerance = GetParam().precision == Precision::float64 ? 1e-12 : 1e-5;
  EXPECT_LT(norm(after.momentum - before.momentum), tolerance * norm(before.momentum));
  EXPECT_LT(after.kinetic_energy + after.elastic_energy(), before.kinetic_energy);
  EXPECT_LT(state.rods.positions[11].z, 0) << "the heavy rod has turned the light one back";
}

/// Of a strand across two held rails, when gravity has that slope along it [m/s^2].
double acceleration_on_rails(const Sort& sort, double slope) {
  Model model = with_contact();
  model.gravity = {9.81 * slope, 0, -9.81};
  const Section section = round_section(0.002, 1e7, 1000);
  // The geometric means are 0.4 and 0.3.
  launch(model,
         straight({0.47, 0.5, 0.504}, {0.53, 0.5, 0.504}, 5, 0.002, rough(section, 0.8, 0.45)), {},
         sort.inextensible);
  std::vector<Control> controls;
  for (const double x : {0.484, 0.516}) {
    launch(model, straight({x, 0.49, 0.5}, {x, 0.52, 0.5}, 1, 0.002, rough(section, 0.2, 0.2)), {});
    for (const int back : {1, 2}) controls.push_back(hold(model, model.rods.vertices() - back));
  }
  // A sudden tilt would set it ringing, and so make it slip early.
  State state = model.start();
  Model damped = model;
  for (Section& each : damped.rods.sections) each.damping = 3000;
  for (int tenths = 0; tenths <= 10; ++tenths) {
    damped.gravity.x = 0.1 * tenths * model.gravity.x;
    Lone lone(damped, 2e-5, sort.precision);
    lone->set_state(0, state);
    state = lone.advance(controls, 500);
  }
  const std::vector<double> masses = rod::masses_of(model.rods);
  const auto center = [&](const State& of) {
    double moment = 0;
    double mass = 0;
    for (int v = 0; v < 6; ++v) {
      moment += masses[v] * of.rods.positions[v].x;
      mass += masses[v];
    }
    return moment / mass;
  };
  Lone lone(model, 2e-5, sort.precision);
  lone->set_state(0, state);
  const double first = center(lone.advance(controls, 1000));
  const double second = center(lone.advance(controls, 2000));
  return (center(lone.advance(controls, 2000)) - 2 * second + first) / (0.04 * 0.04);
}

TEST_P(Strands, StickOrSlideAsCoulombSays) {
  // In single precision, rounded positions give this rod forces as large as its weight, and the
  // shaking takes the static friction away.
  const double steepest = GetParam().precision == Precision::float64 ? 0.39 : 0.28;
  const double sliding = 9.81 * (0.41 - 0.3);
  EXPECT_NEAR(acceleration_on_rails(GetParam(), steepest), 0, 0.01 * sliding);
  EXPECT_NEAR(acceleration_on_rails(GetParam(), 0.41), sliding, 0.01 * sliding);
}

/// The height of the second rod over the first where they come closest [m].
double height_at_crossing(const Model& model, const State& state, double margin) {
  const auto pairs =
      rod_contact::close_pairs(model.rods, model.contact, state.rods.positions, margin);
  const int second_rod = model.rods.rods[1].first_edge;
  double height = 0;
  double least = margin;
  for (const rod_contact::ClosePair& pair : pairs) {
    if (pair.first >= second_rod || pair.second < second_rod || pair.gap >= least) continue;
    const rod::Edge& a = model.rods.edges[pair.first];
    const rod::Edge& b = model.rods.edges[pair.second];
    const Points& at = state.rods.positions;
    height =
        rod_contact::closest_points(at[a.from], at[a.to], at[b.from], at[b.to], 1e-4).separation.z;
    least = pair.gap;
  }
  return height;
}

TEST_P(Strands, DoNotPassWhenPulledHardAcrossEachOther) {
  // Two sutures, hooked into each other as a V and an inverted V, with 10 N on each end.
  constexpr double radius = 2e-4;
  Section section = rough(round_section(radius, 7.5e8, 1100), 0.3, 0.25);
  section.damping = 3000;
  Model model = with_contact();
  const auto vee = [&](const Vector& tip, const Vector& side, double rise) {
    const auto curve = [&](double s) {
      return tip + (2 * s - 1) * side + Vector{0, 0, rise * std::abs(2 * s - 1)};
    };
    launch(model, shape_along(curve, 21, radius, section), {}, GetParam().inextensible);
  };
  vee({0.5, 0.5, 0.5}, {0.02, 0, 0}, -0.005);
  vee({0.5, 0.5, 0.499}, {0.002, 0.02, 0}, 0.005);
  std::vector<Control> controls{hold(model, 0), hold(model, 21), load(model, 22, {0, -8, 6}),
                                load(model, 43, {0, 8, 6})};
  const double dt = rod::stable_step(model.rods, {.force = 10}).automatic;
  Lone lone(model, dt, GetParam().precision);
  double deepest = 0;
  State state;
  for (int interval = 0; interval < 100; ++interval) {
    state = lone.advance(controls, 100);
    deepest = std::max(deepest, overlap_in(model, state));
  }
  EXPECT_LT(deepest, 0.1 * radius);
  EXPECT_LT(height_at_crossing(model, state, radius), -1.5 * radius);
}

TEST_P(Strands, DoNotTunnelWhenThinAndFast) {
  // Each step takes a hair ten times its thickness, towards two others that lie one on the other.
  constexpr double radius = 4e-5;
  constexpr double dt = 1e-5;
  const Section section = round_section(radius, 1e8, 1300);
  for (const double start : {0.0101, 0.0103, 0.0105, 0.0107}) {
    Model model = with_contact();
    const auto hair = [&](const Vector& half, double height, double speed) {
      const Vector middle{0.5, 0.5, 0.5 + height};
      launch(model, straight(middle - half, middle + half, 1, radius, section), {0, 0, speed},
             GetParam().inextensible);
    };
    hair({0.005, 0, 0}, 0, 0);
    hair({0, 0.005, 0}, 3 * radius, 0);
    hair({0.004, 0.003, 0}, start, -20 * radius / dt);
    const State state = Lone(model, dt, GetParam().precision).advance({}, 20);
    const auto height = [&](int v) {
      return (state.rods.positions[v].z + state.rods.positions[v + 1].z) / 2;
    };
    EXPECT_GT(height(2) - height(0), 1.99 * radius) << start;
    EXPECT_GT(height(4) - height(2), 1.99 * radius) << start;
  }
}

TEST_P(Strands, EaseOutOfAnOverlapAtTheStart) {
  // Crossing and parallel, with the centre lines half a radius apart and through each other.
  constexpr double radius = 1e-3;
  const Section section = rough(round_section(radius, 1e6, 1000), 0.3, 0.25);
  for (const Vector& half : {Vector{0, 0.02, 0}, Vector{0.02, 0, 0}}) {
    for (const double height : {0.5 * radius, 0.0}) {
      Model model = with_contact();
      const Vector middle{0.1, 0.1, 0.1};
      const Vector above = middle + Vector{0, 0, height};
      launch(model,
             straight(middle - Vector{0.02, 0, 0}, middle + Vector{0.02, 0, 0}, 7, radius, section),
             {}, GetParam().inextensible);
      launch(model, straight(above - half, above + half, 9, radius, section), {},
             GetParam().inextensible);
      EXPECT_NEAR(overlap_in(model, model.start()), 2 * radius - height, 1e-12);
      Lone lone(model, 5e-5, GetParam().precision);
      State state;
      double fastest = 0;
      for (int interval = 0; interval < 110; ++interval) {
        state = lone.advance({}, interval < 10 ? 1 : 21);
        for (const Vector& v : state.rods.velocities) fastest = std::max(fastest, norm(v));
      }
      // In one step it would take 40 m/s.
      EXPECT_LT(fastest, 3 * 2 * radius / model.contact.easing_time) << half.x << " " << height;
      EXPECT_LT(overlap_in(model, state), 0.01 * radius) << half.x << " " << height;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Sorts, Strands,
                         testing::Values(Sort{false, Precision::float64},
                                         Sort{true, Precision::float64},
                                         Sort{false, Precision::float32},
                                         Sort{true, Precision::float32}));

}  // namespace
}  // namespace lissom::coupled::test
