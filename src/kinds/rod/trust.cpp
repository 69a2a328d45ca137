#include "kinds/rod/trust.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/drawn_curves.hpp"
#include "scene/rod_places.hpp"
#include "scene/values.hpp"
#include "solvers/rigid/measures.hpp"
#include "solvers/rod_contact/pairs.hpp"

namespace lissom::kinds::rods {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double most_length_error = 0.02;
/// The discrete curvature is a tenth too large there.
constexpr double most_bend = 60 * degree;
constexpr double most_penetration = 0.5;
constexpr double most_strain = 0.5;
/// Rounding keeps these a little below one.
constexpr double full_load = 0.999;
constexpr double taut = 1 - 1e-5;
/// 24 edges to a turn pass.
constexpr double most_natural_bend = 15.01 * degree;
/// Fewer bent hinges than this are a kink.
constexpr std::size_t least_hinges_of_curve = 3;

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

void watch_lengths(const Moment& now, Extremes& extremes, Report& report) {
  const rod::Model& model = now.from.model.rods;
  for (const rod::Rod& rod : model.rods) {
    for (int e = rod.first_edge; e < rod.first_edge + rod.edges(); ++e) {
      const double strain = now.measures.strains[e];
      if (rod.inextensible && passes(std::abs(strain), most_length_error, extremes.length_error)) {
        warn(now, model.edges[e].from,
             fmt::format("begins an inextensible edge whose length is {:.3g}% off",
                         100 * std::abs(strain)),
             "do not trust it: see that its holds stay within its length, shorten time.dt, or "
             "raise solver.rounds",
             report);
      }
      if (!rod.inextensible && passes(std::abs(strain), most_strain, extremes.strain)) {
        warn(now, model.edges[e].from,
             fmt::format("begins an edge with a strain of {:.0f}%", 100 * strain),
             "a rod's law is linear and its section does not change, so do not trust it there",
             report);
      }
    }
  }
}

/// The limit is that of rod::MeasureLink.
void watch_loads(const Moment& now, double& extreme, Report& report) {
  const rod::Model& model = now.from.model.rods;
  const std::vector<double> masses = rod::masses_of(model);
  const double dt = now.from.schedule.dt;
  for (const rod::Rod& rod : model.rods) {
    for (int e = rod.first_edge; rod.inextensible && e < rod.first_edge + rod.edges(); ++e) {
      const rod::Edge& edge = model.edges[e];
      const double most =
          0.5 * edge.length / (dt * dt * (1 / masses[edge.from] + 1 / masses[edge.to]));
      if (!passes(std::abs(now.measures.tensions[e]) / most, full_load, extreme)) continue;
      warn(now, edge.from,
           fmt::format("begins an inextensible edge that has reached {:.3g} N, the most that this "
                       "step can hold,",
                       most),
           "it gives way, so shorten time.dt", report);
    }
  }
}

void watch_holds(const Moment& now, double& extreme, Report& report) {
  const rod::Model& model = now.from.model.rods;
  std::vector<int> held;
  for (std::size_t h = 0; h < model.handles.size(); ++h) {
    const Drive& drive = now.from.drives[h];
    if (drive.role == Drive::Role::load || now.time() > drive.end) continue;
    held.push_back(model.handles[h].vertex);
  }
  if (held.size() < 2) return;
  std::ranges::sort(held);
  const std::vector<double> arcs = scene::arc_lengths(model);
  const std::vector<Vec3<double>>& x = now.state.rods.positions;
  for (std::size_t h = 1; h < held.size(); ++h) {
    const int a = held[h - 1];
    const int b = held[h];
    const int number = scene::rod_of(model, a);
    if (!model.rods[number].inextensible || scene::rod_of(model, b) != number) continue;
    if (!passes(norm(x[b] - x[a]) / (arcs[b] - arcs[a]), taut, extreme)) continue;
    warn(now, a, "holds an inextensible rod that is taut up to its next hold",
         "its tension and the reactions along it are arbitrary, so give it slack or let it stretch",
         report);
  }
}

/// Twice the tangent of half the angle by which a hinge turns at rest.
double natural_bend(const rod::Model& model, std::size_t hinge) {
  const rod::Bend& rest = model.start.hinges[hinge].rest;
  return std::sqrt(rest.before_1 * rest.before_1 + rest.before_2 * rest.before_2);
}

bool resists_bending(const rod::Model& model, const rod::Hinge& hinge) {
  const rod::Section& section = model.sections[std::max(hinge.before, hinge.after)];
  return section.bend_1 > 0 || section.bend_2 > 0;
}

void watch_bends(const Moment& now, double& extreme, Report& report) {
  const rod::Model& model = now.from.model.rods;
  const std::vector<rod::Frame<double>>& frames = now.measures.frames;
  for (std::size_t h = 0; h < model.hinges.size(); ++h) {
    const rod::Hinge& hinge = model.hinges[h];
    if (!resists_bending(model, hinge)) continue;
    const auto tangent = [&](int edge) {
      return edge < 0 ? now.state.rods.clamps[hinge.clamp].tangent : frames[edge].tangent;
    };
    // Both are twice the tangent of half the angle. A corner that was drawn is no fault.
    const double drawn = natural_bend(model, h);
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
                    "shorten time.dt, raise solver.rounds, or give the rod more elements",
                    describe(), depth, when(now)));
  };
  const auto name = [&](const rod::Edge& edge) {
    return now.from.names[scene::rod_of(model.rods, edge.from)];
  };
  if (const auto pair =
          rod_contact::deepest_overlap(model.rods, model.contact, now.state.rods.positions)) {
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

void warn_of_coarse_curves(std::span<const scene::DrawnRod> drawn, RodCase& into) {
  const rod::Model& model = into.model.rods;
  std::vector<std::vector<double>> angles(drawn.size());
  for (std::size_t h = 0; h < model.hinges.size(); ++h) {
    const double angle = 2 * std::atan(natural_bend(model, h) / 2);
    if (angle <= most_natural_bend || !resists_bending(model, model.hinges[h])) continue;
    angles[scene::rod_of(model, model.hinges[h].vertex)].push_back(angle);
  }
  for (std::size_t number = 0; number < drawn.size(); ++number) {
    const scene::DrawnRod& one = drawn[number];
    // The sharpest are the corners that were drawn.
    const std::size_t corners =
        (one.rest_curve ? one.rest_curve : one.curve)->line.corners().size();
    if (angles[number].size() < corners + least_hinges_of_curve) continue;
    std::ranges::sort(angles[number], std::greater{});
    const double angle = angles[number][corners];
    // This fits helical springs from 8 edges to a turn on.
    const double error = std::pow(std::cos(angle / 2), -5) - 1;
    into.outline.warnings.push_back(fmt::format(
        "the natural shape of {} turns by {:.0f} degrees from edge to edge, which makes a coil "
        "about {:.0f}% too stiff; give it 32 elements to a turn or more",
        one.name, angle / degree, 100 * error));
    return;
  }
}

void watch(const Moment& now, Extremes& extremes, Report& report) {
  extremes.tension = std::max(extremes.tension, std::ranges::max(now.measures.tensions));
  watch_lengths(now, extremes, report);
  if (now.step > 0 && std::ranges::any_of(now.from.model.rods.rods, &rod::Rod::inextensible)) {
    if (now.from.method == Method::symplectic) watch_loads(now, extremes.load, report);
    watch_holds(now, extremes.tautness, report);
  }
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
