#include "solvers/rod/stable_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solvers/rod/measures.hpp"

namespace lissom::rod {
namespace {

constexpr double most_compression = 0.9;

/// Sums of magnitudes along the rows of the stiffness matrix, which by Gershgorin's theorem bound
/// its eigenvalues: by vertex [N/m], and for twist by edge [N m].
struct Rows {
  std::vector<double> along;
  std::vector<double> across;
  std::vector<double> twist;
};

Rows rows_of(const Model& model) {
  Rows rows{std::vector<double>(model.vertices()), std::vector<double>(model.vertices()),
            std::vector<double>(model.edges.size())};
  const auto length = [&](int e) {
    return norm(model.start.positions[model.edges[e].to] -
                model.start.positions[model.edges[e].from]);
  };
  for (const Rod& rod : model.rods) {
    for (int e = rod.first_edge; e < rod.first_edge + rod.edges() && !rod.inextensible; ++e) {
      const Edge& edge = model.edges[e];
      const double k = model.sections[e].stretch / edge.length;
      for (const int end : {edge.from, edge.to}) {
        rows.along[end] += 2 * k;
        rows.across[end] += 2 * k * std::max(0.0, 1 - edge.length / length(e));
      }
    }
  }
  for (int h = 0; h < std::ssize(model.hinges); ++h) {
    const Hinge& hinge = model.hinges[h];
    const HingeStiffness<double> k = stiffness_of(model, hinge);
    const double bend = std::max(k.bend_1, k.bend_2);
    const Vec3<double> binormal = current_shape(model, model.start, h).binormal;
    const double square = dot(binormal, binormal);
    // The binormal grows faster than the angle.
    const double stiffness = bend * std::pow(1 + square / 4, 2) + k.twist * square / 4;
    const auto inverse = [&](int e) { return e < 0 ? 0 : 1 / length(e); };
    const double levers = 2 * (inverse(hinge.before) + inverse(hinge.after));
    for (const int e : {hinge.before, hinge.after}) {
      if (e < 0) continue;
      rows.across[model.edges[e].from] += stiffness * levers * inverse(e);
      rows.across[model.edges[e].to] += stiffness * levers * inverse(e);
      rows.twist[e] += (hinge.clamp < 0 ? 2 : 1) * k.twist + bend * square / 2;
    }
  }
  return rows;
}

/// The most that one rod is expected to bear and do.
struct Extremes {
  /// [N]
  double tension = 0;
  /// [m/s]
  double speed = 0;
  /// With which a hold sets all of it moving [N s].
  double jerk = 0;
};

Extremes extremes_of(const Model& model, const Rod& rod, const std::vector<double>& masses,
                     const Demands& demands) {
  double mass = 0;
  double length = 0;
  double speed = demands.speed;
  for (int v = rod.first_vertex; v < rod.first_vertex + rod.vertices; ++v) {
    mass += masses[v];
    speed = std::max(speed, norm(model.start.velocities[v]));
  }
  for (int e = 0; e < rod.edges(); ++e) length += model.edges[rod.first_edge + e].length;
  speed += demands.spin * length / rod.edges() +
           std::sqrt(2 * (demands.gravity + demands.force / mass) * length);
  // A swinging rod pulls with a few times its weight, and its free end whips faster than it falls.
  return {.tension = 2 * demands.force + 2 * mass * speed * speed / length,
          .speed = 3 * speed,
          .jerk = mass * demands.speed};
}

}  // namespace

StableStep stable_step(const Model& model, const Demands& demands) {
  const Rows rows = rows_of(model);
  const std::vector<double> masses = masses_of(model);
  // Squares of angular frequencies [1/s^2]: the highest at the start, and the highest expected.
  double highest = 0;
  double expected = 0;
  StableStep result;
  for (int r = 0; r < std::ssize(model.rods); ++r) {
    const Rod& rod = model.rods[r];
    const Extremes extremes = extremes_of(model, rod, masses, demands);
    const auto note = [&](double square, const char* what, int number) {
      if (!(square > highest)) return;
      highest = square;
      result.cause = fmt::format("{} {} of rod {}", what, number, r);
    };
    for (int k = 0; k < rod.edges(); ++k) {
      const int e = rod.first_edge + k;
      const Edge& edge = model.edges[e];
      const double twisting =
          rows.twist[e] > 0 ? rows.twist[e] / (model.sections[e].inertia * edge.length) : 0;
      note(twisting, "twisting of edge", k);
      // No vertex moves more than a quarter of an edge in a step, and no clamp turns a quarter
      // radian.
      const double motion = 4 * std::max(extremes.speed / edge.length, demands.spin);
      expected = std::max({expected, twisting, motion * motion});
      double stiffening = 2;
      if (rod.inextensible) {
        // The tension stays below the most that an inextensible edge may take.
        const double slack = 2 * (1 / masses[edge.from] + 1 / masses[edge.to]) / edge.length;
        expected =
            std::max({expected, slack * extremes.tension, std::pow(slack * extremes.jerk, 2)});
      } else {
        // A blow shortens an edge by its speed over that of sound, and bending then has less
        // leverage.
        const double sound = std::sqrt(model.sections[e].stretch / model.sections[e].mass);
        stiffening /= std::pow(1 - std::min(extremes.speed / sound, most_compression), 2);
      }
      for (const int v : {edge.from, edge.to}) {
        note(rows.along[v] / masses[v], "stretching at vertex", v - rod.first_vertex);
        note(rows.across[v] / masses[v], "bending at vertex", v - rod.first_vertex);
        expected = std::max(expected, (rows.along[v] + stiffening * rows.across[v]) / masses[v]);
      }
    }
  }
  // A step that leaves the share d of a velocity is stable up to (omega dt)^2 = 2 (1 + d).
  double damping = 0;
  for (const Section& each : model.sections) {
    damping = std::max({damping, each.damping, each.twist_damping});
  }
  const double kept = highest > 0 ? std::exp(-2 * damping / std::sqrt(highest)) : 1;
  result.limit = std::sqrt(2 * (1 + kept) / highest);
  result.automatic = 1 / std::sqrt(expected);
  return result;
}

}  // namespace lissom::rod
