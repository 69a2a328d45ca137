#include "kinds/rod/output.hpp"

#include <algorithm>
#include <numeric>

#include "kinds/rod/handles.hpp"
#include "scene/coupled_report.hpp"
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

}  // namespace

void outline_output(RodCase& into) {
  scene::outline_rods(into.model.rods, std::ssize(into.drives_that(Drive::Role::gripper)),
                      into.is_static(), into.outline);
  scene::outline_bodies({into.model.rigid, into.shapes}, into.outline);
  scene::outline_soft_bodies(into.model.mpm, into.outline);
}

void report_rod_constants(const RodCase& from, Report& report) {
  scene::report_rod_constants(from.model, report);
  report_handle_constants(from, report);
  scene::report_body_constants({from.model.rigid, from.shapes}, report);
  scene::report_soft_body_constants(from.model.mpm, report);
}

Summary report_rod_frame(const Moment& now, Report& report) {
  const rod::Model& model = now.from.model.rods;
  const rod::Measures& m = now.measures;
  const rigid::Measures hard =
      measure(now.from.model.rigid, now.state.rigid, now.from.model.gravity);
  const mpm::Measures& soft = now.soft;
  const std::vector<Vector>& positions = now.state.rods.positions;
  const Precision precision = now.from.precision;
  scene::report_rod_fields(now.state.rods, m, precision, report);
  report_handle_frame(now, report);
  scene::report_body_frame({now.from.model.rigid, now.from.shapes}, now.state.rigid, precision,
                           report);
  scene::report_soft_body_frame(now.state.mpm, soft, precision, report);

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
