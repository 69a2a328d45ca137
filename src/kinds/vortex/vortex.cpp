#include "kinds/vortex/vortex.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "job/report.hpp"
#include "job/state.hpp"
#include "kinds/vortex/case.hpp"
#include "solvers/vortex/diagnostics.hpp"
#include "solvers/vortex/shapes.hpp"
#include "solvers/vortex/simulation.hpp"

namespace lissom::kinds {
namespace {

vortex::Scene whole_scene(const VortexCase& from) {
  std::vector<vortex::Segment> rings;
  for (const auto& [center, axis, radius, circulation, count] : from.rings) {
    const std::vector<vortex::Segment> sides =
        vortex::ring(center, axis, radius, circulation, count);
    rings.insert(rings.end(), sides.begin(), sides.end());
  }
  vortex::Scene scene = from.scene;
  scene.segments.insert(scene.segments.begin(), rings.begin(), rings.end());
  return scene;
}

template <class Real>
class VortexJob final : public Job {
 public:
  VortexJob(const VortexCase& from, const JobContext& context)
      : probes_(from.scene.probes),
        simulation_(vortex::make_simulation<Real>(whole_scene(from), context.processor,
                                                  context.ranks, context.counters)),
        first_impulse_(vortex::impulse(simulation_->segments())) {}

  void advance(std::span<const Lane> lanes) override { simulation_->step(lanes.front().dt); }

  std::optional<std::string> failure(int /*lane*/) override {
    const std::optional<Index> segment = simulation_->first_broken_segment();
    if (!segment) return std::nullopt;
    return fmt::format("segment {} is not finite", *segment);
  }

  void report_constants(int /*lane*/, Report& report) override {
    if (probes_.empty()) return;
    std::vector<Vec3<Real>> positions(probes_.size());
    std::ranges::transform(probes_, positions.begin(), vec_cast<Real, double>);
    report.constant("probes/position", "m", view_of(positions));
  }

  void report_frame(int /*lane*/, Report& report) override {
    const vortex::SegmentArrays<Real> segments = simulation_->segments();
    report.field("segments/start", "m", view_of(segments.start));
    report.field("segments/end", "m", view_of(segments.end));
    report.field("segments/circulation", "m^2/s", view_of(segments.circulation));
    if (report.wants("probes/velocity")) {
      report.field("probes/velocity", "m/s", view_of(simulation_->probe_velocities()));
    }
    report.series("impulse", "m^4/s", view_of(vortex::impulse(segments)));
  }

  void report_metrics(int /*lane*/, Report& report) override {
    const vortex::SegmentArrays<Real> segments = simulation_->segments();
    double length = 0;
    for (std::size_t j = 0; j < segments.start.size(); ++j) {
      length += norm(vec_cast<double>(segments.end[j]) - vec_cast<double>(segments.start[j]));
    }
    const Vec3<double> impulse = vortex::impulse(segments);
    report.count("segments", std::ssize(segments.start));
    report.metric("length", length);
    report.metric("impulse", norm(impulse));
    report.metric("impulse_change", norm(impulse - first_impulse_));
  }

  void visit_state(int /*lane*/, State& state) override {
    std::vector<Vec3<Real>> vertices = simulation_->vertices();
    state.visit("vertices", vertices);
    if (state.restoring()) simulation_->set_vertices(vertices);
  }

 private:
  const std::vector<Vec3<double>>& probes_;
  std::unique_ptr<vortex::Simulation<Real>> simulation_;
  Vec3<double> first_impulse_;
};

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  const auto& from = dynamic_cast<const VortexCase&>(*cases.front());
  if (from.precision == Precision::float32)
    return std::make_unique<VortexJob<float>>(from, context);
  return std::make_unique<VortexJob<double>>(from, context);
}

}  // namespace

Kind vortex_kind() {
  return {.name = "vortex",
          .about = "A cloud of vortex segments, carried by its own Biot-Savart velocity.",
          .keys = vortex_keys,
          .read = read_vortex_case,
          .start = start};
}

}  // namespace lissom::kinds
