#include <algorithm>

#include "kinds/strand/groom.hpp"
#include "kinds/strand/output.hpp"
#include "kinds/strand/world.hpp"
#include "scene/columns.hpp"
#include "scene/coupled_report.hpp"
#include "solvers/strand/measures.hpp"

namespace lissom::kinds::strands {
namespace {

using scene::column;

/// In one piece of the quadrature, whose error is then 1e-5 [rad].
constexpr double most_piece_turn = 3;

struct Vertex {
  Vector position, velocity, curvature, bending_moment;
  double twist = 0;
  double twisting_moment = 0;
};

struct Edge {
  Vector director;
  double tension = 0;
};

/// Of one strand.
struct Totals : strand::Measures {
  double displacement = 0;
  double tension = 0;
  double curvature = 0;
  double bending_moment = 0;
  Vector tip;
};

struct View {
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
  Totals totals;
};

View view_of_strand(const Strand& one, const strand::World& world, double time,
                    strand::Scratch& scratch) {
  const int edges = one.drawn->item->edges;
  View view{std::vector<Vertex>(edges + 1), std::vector<Edge>(edges), {}};
  Totals& totals = view.totals;
  if (!one.findings.is_fitted) {
    for (int v = 0; v <= edges; ++v) {
      totals.tip = view.vertices[v].position = one.drawn->curve->at(static_cast<double>(v) / edges);
    }
    return view;
  }
  static_cast<strand::Measures&>(totals) = measure(one.model, world, one.state, time, scratch);
  std::vector<strand::Pose> start, poses;
  std::vector<strand::Reading> readings;
  sample_evenly(one.model.drawn, 2 * edges, start);
  sample_evenly(one.state.helix, 2 * edges, poses);
  read_evenly(one.model, one.state, 2 * edges, readings);
  totals.tension = -HUGE_VAL;
  for (int k = 0; k <= 2 * edges; ++k) {
    const auto& [position, frame] = poses[k];
    const strand::Reading& read = readings[k];
    if (k % 2 == 1) {
      view.edges[k / 2] = {frame.axis[1], dot(read.force, frame.tangent())};
      totals.tension = std::max(totals.tension, view.edges[k / 2].tension);
      continue;
    }
    const Vertex& vertex =
        view.vertices[k / 2] = {position,
                                read.velocity,
                                frame.to_world({0, read.rates.y, read.rates.z}),
                                frame.to_world({0, read.moments.y, read.moments.z}),
                                read.rates.x,
                                read.moments.x};
    totals.displacement = std::max(totals.displacement, norm(position - start[k].position));
    totals.curvature = std::max(totals.curvature, norm(vertex.curvature));
    totals.bending_moment = std::max(totals.bending_moment, norm(vertex.bending_moment));
    totals.tip = position;
  }
  return view;
}

void report_fields(const Groom& groom, const std::vector<View>& views, Report& report) {
  const auto field = [&]<class T, class Row>(const char* name, const char* unit,
                                             std::vector<Row> View::* rows, T Row::* member) {
    if (!report.wants(name)) return;
    std::vector<T> values;
    for (const View& view : views) {
      for (const Row& row : view.*rows) values.push_back(row.*member);
    }
    scene::report_field(report, groom.from().precision, name, unit,
                        groom.gather(std::move(values)));
  };
  field("vertices/position", "m", &View::vertices, &Vertex::position);
  field("vertices/velocity", "m/s", &View::vertices, &Vertex::velocity);
  field("vertices/curvature", "1/m", &View::vertices, &Vertex::curvature);
  field("vertices/twist", "rad/m", &View::vertices, &Vertex::twist);
  field("vertices/bending_moment", "N m", &View::vertices, &Vertex::bending_moment);
  field("vertices/twisting_moment", "N m", &View::vertices, &Vertex::twisting_moment);
  field("edges/director", "1", &View::edges, &Edge::director);
  field("edges/tension", "N", &View::edges, &Edge::tension);
}

FrameSummary report_series(const std::vector<Totals>& all, bool is_static, Report& report) {
  const auto sum = [&](auto member) {
    std::decay_t<decltype(all.front().*member)> total{};
    for (const Totals& one : all) total += one.*member;
    return total;
  };
  const auto largest = [&](auto member) { return std::ranges::max(all, {}, member).*member; };
  FrameSummary summary;
  const auto series = [&](const char* name, const char* unit, const auto& value) {
    report.series(name, unit, view_of(value));
  };
  const auto both = [&](const char* name, const char* unit, double value) {
    series(name, unit, value);
    summary.metrics.emplace_back(name, value);
  };
  both("max_displacement", "m", largest(&Totals::displacement));
  both("max_tension", "N", largest(&Totals::tension));
  both("max_curvature", "1/m", largest(&Totals::curvature));
  both("max_bending_moment", "N m", largest(&Totals::bending_moment));
  both("elastic_energy", "J", sum(&Totals::bending_energy) + sum(&Totals::twisting_energy));
  series("bending_energy", "J", sum(&Totals::bending_energy));
  series("twisting_energy", "J", sum(&Totals::twisting_energy));
  series("potential_energy", "J", sum(&Totals::potential_energy));
  series("center_of_mass", "m", sum(&Totals::mass_moment) / sum(&Totals::mass));
  series("max_penetration", "m", largest(&Totals::penetration));
  series("hold_force", "N", column(all, &Totals::root_force));
  series("hold_torque", "N m", column(all, &Totals::root_torque));
  if (!is_static) {
    both("kinetic_energy", "J", sum(&Totals::kinetic_energy));
    series("momentum", "kg m/s", sum(&Totals::momentum));
    series("angular_momentum", "kg m^2/s", sum(&Totals::angular_momentum));
  }
  const Vector& tip = all.front().tip;
  summary.metrics.insert(summary.metrics.end(),
                         {{"tip_x", tip.x}, {"tip_y", tip.y}, {"tip_z", tip.z}});
  const auto overbent =
      std::ranges::find_if(all, [](const Totals& one) { return one.piece_turn > most_piece_turn; });
  if (overbent != all.end()) summary.overbent = overbent - all.begin();
  return summary;
}

}  // namespace

void outline_output(StrandCase& into) {
  Index edges = 0;
  for (const DrawnStrand& one : into.strands) edges += one.item->edges;
  const Index vertices = edges + std::ssize(into.strands);
  const bool is_dynamic = !into.is_static;
  into.outline.sets = {{.name = "vertices", .cell = "vertex", .points = {"position"}},
                       {.name = "edges", .cell = "line", .points = {"vertices/position"}}};
  into.outline.fields = {{"vertices/position", 3 * vertices},
                         {"vertices/velocity", 3 * vertices, into.is_static},
                         {"edges/director", 3 * edges},
                         {"edges/tension", edges},
                         {"vertices/curvature", 3 * vertices, is_dynamic},
                         {"vertices/bending_moment", 3 * vertices, is_dynamic},
                         {"vertices/twist", vertices, is_dynamic},
                         {"vertices/twisting_moment", vertices, is_dynamic}};
  scene::outline_bodies({into.rigid, into.shapes}, into.outline);
}

FrameSummary report_groom_frame(Groom& groom, double time, Report& report) {
  const StrandCase& from = groom.from();
  std::vector<View> views(groom.mine().size());
  groom.for_each("io.measure", [&](const Strand& one, strand::Scratch& scratch) {
    views[&one - groom.mine().data()] = view_of_strand(one, from.world, time, scratch);
  });
  report_fields(groom, views, report);
  scene::report_body_frame({from.rigid, from.shapes}, bodies_at(from, time), from.precision,
                           report);
  return report_series(groom.gather(column(views, &View::totals)), from.is_static, report);
}

}  // namespace lissom::kinds::strands
