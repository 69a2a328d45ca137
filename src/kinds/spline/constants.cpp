#include <algorithm>

#include "kinds/spline/output.hpp"
#include "scene/columns.hpp"

namespace lissom::kinds::splines {
namespace {

/// A hold or a load among all rods.
struct Attached {
  Index vertex = 0;
  double share = 0;
  bool clamped = false;
  Load load{};
};

Attached attached_at(const Rod& rod, int station, Index first_vertex) {
  const double share = rod.model().stations[station].share;
  const auto& all = rod.vertices.stations;
  const auto nearest = std::ranges::min_element(
      all, {}, [&](const spline::Station& s) { return std::abs(s.share - share); });
  return {.vertex = first_vertex + (nearest - all.begin()), .share = share};
}

void report_attached(const SplineCase& from, Report& report) {
  std::vector<Attached> holds;
  std::vector<Attached> loads;
  Index first = 0;
  for (Index number = 0; const Rod& rod : from.rods) {
    for (const spline::Hold& hold : rod.model().holds) {
      holds.emplace_back(attached_at(rod, hold.station, first)).clamped = hold.clamped;
    }
    for (const Load& load : rod.loads) {
      loads.emplace_back(attached_at(rod, load.pull.station, first)).load = load;
    }
    if (from.tracker && from.tracker->rod == number++) {
      report.constant("tracker/vertex", "1",
                      view_of(std::vector{attached_at(rod, rod.last_station(), first).vertex}));
    }
    first += std::ssize(rod.vertices.stations);
  }
  const auto constant = [&](const char* name, const char* unit, const auto& all, const auto& part) {
    if (!all.empty()) report.constant(name, unit, view_of(scene::column(all, part)));
  };
  constant("holds/vertex", "1", holds, &Attached::vertex);
  constant("holds/at", "1", holds, &Attached::share);
  constant("holds/clamped", "1", holds, &Attached::clamped);
  constant("loads/vertex", "1", loads, &Attached::vertex);
  constant("loads/at", "1", loads, &Attached::share);
  constant("loads/force", "N", loads, [](const Attached& a) { return a.load.pull.force; });
  constant("loads/torque", "N m", loads, [](const Attached& a) { return a.load.pull.torque; });
  constant("loads/start", "s", loads, [](const Attached& a) { return a.load.timing.start; });
  constant("loads/ramp", "s", loads, [](const Attached& a) { return a.load.timing.ramp; });
  constant("loads/end", "s", loads, [](const Attached& a) { return a.load.timing.end; });
}

void report_lines(const SplineCase& from, Report& report) {
  std::vector<Index> rods, ends, point_rods;
  std::vector<double> arcs, lengths, radii, knots;
  for (Index number = 0; const Rod& rod : from.rods) {
    for (std::size_t v = 0; v < rod.vertices.stations.size(); ++v) {
      const double arc = rod.vertices.stations[v].share * rod.model().length;
      if (v > 0) {
        ends.insert(ends.end(), {std::ssize(rods) - 1, std::ssize(rods)});
        lengths.push_back(arc - arcs.back());
        const auto [first, second] = rod.edges.axes[v - 1];
        radii.push_back(first == second ? first : std::sqrt(first * second));
      }
      arcs.push_back(arc);
      rods.push_back(number);
    }
    point_rods.insert(point_rods.end(), rod.model().points(), number++);
    knots.insert(knots.end(), rod.beam.basis().knots().begin(), rod.beam.basis().knots().end());
  }
  report.constant("vertices/rod", "1", view_of(rods));
  report.constant("vertices/arc_length", "m", view_of(arcs));
  report.constant("edges/connectivity", "1",
                  {store::Scalar::int64, {std::ssize(lengths), 2}, ends.data()});
  report.constant("edges/rest_length", "m", view_of(lengths));
  report.constant("edges/radius", "m", view_of(radii));
  report.constant("control_points/rod", "1", view_of(point_rods));
  report.constant("rods/knots", "1", view_of(knots));
}

/// As a homogeneous matrix for column vectors.
void report_transform(const char* name, const spline::Transform& transform, Report& report) {
  const auto& [x, y, z] = transform.rotation;
  const Vector& t = transform.translation;
  const std::array<double, 16> rows{x.x, y.x, z.x, t.x, x.y, y.y, z.y, t.y,
                                    x.z, y.z, z.z, t.z, 0,   0,   0,   1};
  report.constant(name, "m", {store::Scalar::float64, {4, 4}, rows.data()});
}

}  // namespace

void report_spline_constants(const SplineCase& from, Report& report) {
  report_lines(from, report);
  report_attached(from, report);
  report.constant("forces/gravity", "m/s^2", view_of(from.gravity));
  const auto& camera = from.camera_from_world;
  if (camera) report_transform("transforms/camera_from_world", *camera, report);
  if (!from.tracker) return;
  const spline::Transform& tracker = from.tracker->converter.world_from_tracker;
  report_transform("transforms/world_from_tracker", tracker, report);
  if (camera) report_transform("transforms/camera_from_tracker", after(*camera, tracker), report);
}

}  // namespace lissom::kinds::splines
