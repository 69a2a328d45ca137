#include "kinds/rod/trust.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinds/rod/places.hpp"
#include "scene/values.hpp"
#include "solvers/rigid/measures.hpp"
#include "solvers/strands/pairs.hpp"

namespace lissom::kinds::rods {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double most_length_error = 0.02;
/// The discrete curvature is a tenth too large there.
constexpr double most_bend = 60 * degree;
constexpr double most_penetration = 0.5;

/// Whether `value` is the first to pass the limit.
bool passes(double value, double limit, double& extreme) {
  const bool is_first = value > limit && extreme <= limit;
  extreme = std::max(extreme, value);
  return is_first;
}

std::string when(const Moment& now) {
  return now.from.is_static() ? "" : fmt::format(" at {:.4g} s", now.time());
}

void warn(const Moment& now, int vertex, const std::string& fault, std::string_view advice,
          Report& report) {
  report.warn(fmt::format("{}, {}{}; {}", now.from.vertex_text(vertex, now.state.rods.positions),
                          fault, when(now), advice));
}

void watch_lengths(const Moment& now, double& extreme, Report& report) {
  const rod::Model& model = now.from.model.rods;
  for (const rod::Rod& rod : model.rods) {
    if (!rod.inextensible) continue;
    for (int e = rod.first_edge; e < rod.first_edge + rod.edges(); ++e) {
      const double error = std::abs(now.measures.strains[e]);
      if (!passes(error, most_length_error, extreme)) continue;
      warn(now, model.edges[e].from,
           fmt::format("begins an inextensible edge whose length is {:.2g}% off", 100 * error),
           "do not trust it: see that its holds stay within its length, or raise solver.rounds",
           report);
    }
  }
}

void watch_bends(const Moment& now, double& extreme, Report& report) {
  const rod::Model& model = now.from.model.rods;
  const std::vector<rod::Frame<double>>& frames = now.measures.frames;
  for (std::size_t h = 0; h < model.hinges.size(); ++h) {
    const rod::Hinge& hinge = model.hinges[h];
    const rod::Section& section = model.sections[std::max(hinge.before, hinge.after)];
    if (section.bend_1 == 0 && section.bend_2 == 0) continue;
    const auto tangent = [&](int edge) {
      return edge < 0 ? now.state.rods.clamps[hinge.clamp].tangent : frames[edge].tangent;
    };
    // Both are twice the tangent of half the angle. A corner that was drawn is no fault.
    const rod::Bend& rest = model.start.hinges[h].rest;
    const double drawn = std::sqrt(rest.before_1 * rest.before_1 + rest.before_2 * rest.before_2);
    const Vec3<double> a = tangent(hinge.before);
    const Vec3<double> b = tangent(hinge.after);
    const double bent = 2 * norm(a - b) / norm(a + b);
    if (std::abs(bent - drawn) <= extreme) continue;
    const double angle = 2 * std::abs(std::atan(bent / 2) - std::atan(drawn / 2));
    if (!passes(angle, most_bend, extreme)) continue;
    warn(now, hinge.vertex, fmt::format("is bent by {:.0f} degrees", angle / degree),
         "the mesh does not resolve that, so give the rod more elements", report);
  }
}

double thickest_radius(const rod::Model& model, int number) {
  const rod::Rod& rod = model.rods[number];
  return std::ranges::max(std::span(model.edges).subspan(rod.first_edge, rod.edges()), {},
                          &rod::Edge::radius)
      .radius;
}

/// Returns the depth of the deepest contact [m].
double watch_contacts(const Moment& now, double& extreme, Report& report) {
  const coupled::Model& model = now.from.model;
  double deepest = 0;
  const auto note = [&](double depth, double size, const auto& describe) {
    deepest = std::max(deepest, depth);
    if (!passes(depth / size, most_penetration, extreme)) return;
    report.warn(
        fmt::format("{} by {:.3g} m{}; do not trust the contact: see that no motion forces it, "
                    "shorten time.dt, "
                    "or raise solver.rounds",
                    describe(), depth, when(now)));
  };
  const auto name = [&](const rod::Edge& edge) {
    return now.from.names[rod_of(model.rods, edge.from)];
  };
  if (const auto pair =
          strands::deepest_overlap(model.rods, model.strands, now.state.rods.positions)) {
    const rod::Edge& first = model.rods.edges[pair->first];
    const rod::Edge& second = model.rods.edges[pair->second];
    const bool is_drawn_so = now.time() < now.from.overlaps_until;
    note(-pair->gap, is_drawn_so ? HUGE_VAL : (first.radius + second.radius) / 2, [&] {
      return fmt::format("{} overlaps {} at {}", name(first), name(second),
                         scene::point_text(pair->place));
    });
  }
  const rigid::Overlap overlap =
      deepest_overlap(model.rigid, now.state.rigid, model.rods, now.state.rods);
  if (overlap.depth > 0) {
    const bool is_rod = overlap.rod >= 0;
    note(overlap.depth,
         is_rod ? thickest_radius(model.rods, overlap.rod)
                : model.rigid.bodies[overlap.body].thickness,
         [&] {
           const auto body = [](int number) { return fmt::format("bodies.{}", number); };
           return fmt::format("{} enters {} at {}",
                              is_rod ? now.from.names[overlap.rod] : body(overlap.body),
                              overlap.into < 0 ? "the floor" : body(overlap.into),
                              scene::point_text(overlap.place));
         });
  }
  return deepest;
}

}  // namespace

void watch(const Moment& now, Extremes& extremes, Report& report) {
  extremes.tension = std::max(extremes.tension, std::ranges::max(now.measures.tensions));
  watch_lengths(now, extremes.length_error, report);
  watch_bends(now, extremes.bend, report);
  report.series("max_penetration", "m", view_of(watch_contacts(now, extremes.penetration, report)));
}

void report_extremes(const Extremes& extremes, Report& report) {
  report.metric("peak_tension", extremes.tension);
  report.metric("peak_length_error", extremes.length_error);
  report.metric("peak_bend_deg", extremes.bend / degree);
  report.metric("peak_penetration", extremes.penetration);
}

}  // namespace lissom::kinds::rods
