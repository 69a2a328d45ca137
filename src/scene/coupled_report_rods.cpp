#include <algorithm>

#include "scene/columns.hpp"
#include "scene/coupled_report.hpp"
#include "scene/rod_places.hpp"

namespace lissom::scene {
namespace {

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

void outline_rods(const rod::Model& model, Index grippers, bool is_static, Outline& outline) {
  const Index vertices = model.vertices();
  const Index edges = std::ssize(model.edges);
  // A dataset of motions seldom wants them, and an equilibrium is solved for them.
  const bool is_dynamic = !is_static;
  outline.sets = {{.name = "vertices", .cell = "vertex", .points = {"position"}},
                  {.name = "edges", .cell = "line", .points = {"vertices/position"}}};
  outline.fields = {{"vertices/position", 3 * vertices},
                    {"vertices/velocity", 3 * vertices, is_static},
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
}

void report_rod_constants(const coupled::Model& from, Report& report) {
  const rod::Model& model = from.rods;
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
  report.constant("forces/gravity", "m/s^2", view_of(from.gravity));
}

void report_rod_fields(const rod::State& state, const rod::Measures& measures, Precision precision,
                       Report& report) {
  const rod::Measures& m = measures;
  const auto field = [&](std::string_view name, std::string_view unit, const auto& values) {
    report_field(report, precision, name, unit, values);
  };
  field("vertices/position", "m", state.positions);
  field("vertices/velocity", "m/s", state.velocities);
  field("vertices/curvature", "1/m", m.curvatures);
  field("vertices/twist", "rad/m", m.twists);
  field("vertices/bending_moment", "N m", m.bending_moments);
  field("vertices/twisting_moment", "N m", m.twisting_moments);
  field("edges/director", "1", column(m.frames, &rod::Frame<double>::director));
  field("edges/tension", "N", m.tensions);
  field("edges/strain", "1", m.strains);
  field("edges/spin", "rad/s", column(state.edges, &rod::EdgeState::spin));
}

}  // namespace lissom::scene
