#include "kinds/rod/output.hpp"

#include <algorithm>
#include <numeric>

#include "kinds/rod/bodies.hpp"
#include "kinds/rod/columns.hpp"
#include "kinds/rod/handles.hpp"
#include "kinds/rod/places.hpp"
#include "kinds/rod/soft_bodies.hpp"
#include "solvers/rigid/measures.hpp"

namespace lissom::kinds::rods {
namespace {

using Vector = Vec3<double>;

template <class T>
double largest(const std::vector<T>& values) {
  double most = 0;
  for (const T& value : values) {
    if constexpr (std::is_same_v<T, double>) {
      most = std::max(most, value * value);
    } else {
      most = std::max(most, dot(value, value));
    }
  }
  return std::sqrt(most);
}

void report_fields(const Moment& now, Report& report) {
  const rod::Measures& m = now.measures;
  const auto field = [&](std::string_view name, std::string_view unit, const auto& values) {
    report_field(report, now.from.precision, name, unit, values);
  };
  field("vertices/position", "m", now.state.rods.positions);
  field("vertices/velocity", "m/s", now.state.rods.velocities);
  field("vertices/curvature", "1/m", m.curvatures);
  field("vertices/twist", "rad/m", m.twists);
  field("vertices/bending_moment", "N m", m.bending_moments);
  field("vertices/twisting_moment", "N m", m.twisting_moments);
  field("edges/director", "1", column(m.frames, &rod::Frame<double>::director));
  field("edges/tension", "N", m.tensions);
  field("edges/strain", "1", m.strains);
  field("edges/spin", "rad/s", column(now.state.rods.edges, &rod::EdgeState::spin));
}

void report_sections(const std::vector<rod::Section>& sections, Report& report) {
  using S = rod::Section;
  const auto property = [&](std::string_view name, std::string_view unit, double S::* member) {
    report.constant(name, unit, view_of(column(sections, member)));
  };
  property("edges/stretch_stiffness", "N", &S::stretch);
  property("edges/bending_stiffness", "N m^2", &S::bend_1);
  property("edges/bending_stiffness_2", "N m^2", &S::bend_2);
  property("edges/twist_stiffness", "N m^2", &S::twist);
  property("edges/twist_inertia", "kg m", &S::inertia);
  property("edges/damping", "1/s", &S::damping);
  property("edges/twist_damping", "1/s", &S::twist_damping);
  property("edges/friction", "1", &S::friction);
  property("edges/kinetic_friction", "1", &S::kinetic_friction);
  if (std::ranges::all_of(sections, [](const S& section) { return section.creep == 0; })) return;
  property("edges/yield_curvature", "1/m", &S::yield);
  property("edges/creep_rate", "1/s", &S::creep);
}

}  // namespace

void outline_output(RodCase& into) {
  const Index vertices = into.model.rods.vertices();
  const Index edges = std::ssize(into.model.rods.edges);
  const Index grippers = std::ssize(into.drives_that(Drive::Role::gripper));
  // A dataset of motions seldom wants them, and an equilibrium is solved for them.
  const bool is_dynamic = !into.is_static();
  Outline& outline = into.outline;
  outline.sets = {{.name = "vertices", .cell = "vertex", .points = {"position"}},
                  {.name = "edges", .cell = "line", .points = {"vertices/position"}}};
  outline.fields = {{"vertices/position", 3 * vertices},
                    {"vertices/velocity", 3 * vertices, into.is_static()},
                    {"vertices/curvature", 3 * vertices, is_dynamic},
                    {"vertices/twist", vertices, is_dynamic},
                    {"vertices/bending_moment", 3 * vertices, is_dynamic},
                    {"vertices/twisting_moment", vertices, is_dynamic},
                    {"edges/director", 3 * edges},
                    {"edges/tension", edges},
                    {"edges/strain", edges, true},
                    {"edges/spin", edges, true}};
  if (grippers > 0) {
    outline.sets.push_back({.name = "grippers", .cell = "vertex", .points = {"position"}});
    outline.fields.push_back({"grippers/position", 3 * grippers});
  }
  outline_bodies(into);
  outline_soft_bodies(into);
}

void report_rod_constants(const RodCase& from, Report& report) {
  const rod::Model& model = from.model.rods;
  const auto rod_of_vertex = [&](int vertex) { return rod_of(model, vertex); };
  report.constant("vertices/rod", "1",
                  view_of(column(std::views::iota(0, model.vertices()), rod_of_vertex)));
  report.constant("vertices/arc_length", "m", view_of(arc_lengths(model)));
  report.constant("vertices/mass", "kg", view_of(rod::masses_of(model)));
  std::vector<Index> ends;
  for (const rod::Edge& edge : model.edges) ends.insert(ends.end(), {edge.from, edge.to});
  report.constant("edges/connectivity", "1",
                  {store::Scalar::int64, {std::ssize(model.edges), 2}, ends.data()});
  report.constant("edges/rest_length", "m", view_of(column(model.edges, &rod::Edge::length)));
  report.constant("edges/radius", "m", view_of(column(model.edges, &rod::Edge::radius)));
  report_sections(model.sections, report);
  report.constant("rods/closed", "1", view_of(column(model.rods, &rod::Rod::closed)));
  report.constant("rods/inextensible", "1", view_of(column(model.rods, &rod::Rod::inextensible)));
  report.constant("forces/gravity", "m/s^2", view_of(from.model.gravity));
  report_handle_constants(from, report);
  report_body_constants(from, report);
  report_soft_body_constants(from, report);
}

Summary report_rod_frame(const Moment& now, Report& report) {
  const rod::Model& model = now.from.model.rods;
  const rod::Measures& m = now.measures;
  const rigid::Measures hard =
      measure(now.from.model.rigid, now.state.rigid, now.from.model.gravity);
  const mpm::Measures& soft = now.soft;
  const std::vector<Vector>& positions = now.state.rods.positions;
  report_fields(now, report);
  report_handle_frame(now, report);
  report_body_frame(now, report);
  report_soft_body_frame(now, report);

  const std::vector<double> masses = rod::masses_of(model);
  const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);
  Vector moment;
  std::vector<Vector> shifts(positions.size());
  for (std::size_t v = 0; v < positions.size(); ++v) {
    moment += masses[v] * positions[v];
    shifts[v] = positions[v] - model.start.positions[v];
  }
  double length = 0;
  for (const rod::Edge& edge : model.edges) length += edge.length;

  Summary summary{{"length", length}, {"mass", mass}};
  const auto both = [&](const char* name, std::string_view unit, double value) {
    report.series(name, unit, view_of(value));
    summary.emplace_back(name, value);
  };
  both("max_displacement", "m", largest(shifts));
  both("max_tension", "N", std::ranges::max(m.tensions));
  both("max_strain", "1", largest(m.strains));
  both("max_curvature", "1/m", largest(m.curvatures));
  both("max_bending_moment", "N m", largest(m.bending_moments));
  both("elastic_energy", "J", m.elastic_energy() + soft.elastic_energy);
  report.series("stretching_energy", "J", view_of(m.stretching_energy));
  report.series("bending_energy", "J", view_of(m.bending_energy));
  report.series("twisting_energy", "J", view_of(m.twisting_energy));
  report.series("potential_energy", "J",
                view_of(m.gravity_energy + hard.gravity_energy + soft.gravity_energy));
  report.series("center_of_mass", "m", view_of(moment / mass));
  if (!now.from.is_static()) {
    both("kinetic_energy", "J", m.kinetic_energy + hard.kinetic_energy + soft.kinetic_energy);
    report.series("momentum", "kg m/s", view_of(m.momentum + hard.momentum + soft.momentum));
    report.series("angular_momentum", "kg m^2/s",
                  view_of(m.angular_momentum + hard.angular_momentum + soft.angular_momentum));
  }
  const Vector tip = positions[model.rods.front().vertices - 1];
  summary.insert(summary.end(), {{"tip_x", tip.x}, {"tip_y", tip.y}, {"tip_z", tip.z}});
  return summary;
}

}  // namespace lissom::kinds::rods
