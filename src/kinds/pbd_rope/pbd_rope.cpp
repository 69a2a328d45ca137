#include "kinds/pbd_rope/pbd_rope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exec/counters.hpp"
#include "job/report.hpp"
#include "job/state.hpp"
#include "kinds/pbd_rope/case.hpp"

namespace lissom::kinds {
namespace {

using Particle = pbf::Particle<double>;

template <class Real>
class PbdRopeJob final : public Job {
 public:
  PbdRopeJob(const PbdRopeCase& from, const JobContext& context)
      : case_(from), context_(context), particles_(from.start) {}

  void advance(std::span<const Lane> lanes) override {
    const Phase phase(context_.counters, "pbd_rope.step", "particles",
                      static_cast<double>(particles_.size()));
    pbf::step_rope(case_.rope, lanes.front().dt, particles_);
    worst_error_ = std::max(worst_error_, length_error(case_.rope, particles_).largest);
  }

  std::optional<std::string> failure(int /*lane*/) override {
    const auto lost = std::ranges::find_if_not(particles_, [](const Particle& particle) {
      return norm(particle.position) + norm(particle.velocity) < 1e15;
    });
    if (lost == particles_.end()) return std::nullopt;
    return fmt::format("particle {} is not finite, or beyond 1e15 m or m/s", lost->id);
  }

  void report_constants(int /*lane*/, Report& report) override {
    const pbf::Rope& rope = case_.rope;
    const Index segments = std::ssize(particles_) - 1;
    std::vector<Index> ends;
    for (Index i = 0; i < segments; ++i) ends.insert(ends.end(), {i, i + 1});
    report.constant("segments/connectivity", "1",
                    {store::Scalar::int64, {segments, 2}, ends.data()});
    report.constant("particles/pinned", "1", view_of(rope.pinned));
    report.constant("domain/spacing", "m", view_of(rope.spacing));
    report.constant("forces/gravity", "m/s^2",
                    {store::Scalar::float64, {case_.dimensions}, &rope.gravity});
    report.constant("forces/drag", "1/s", view_of(rope.drag));
  }

  void report_frame(int /*lane*/, Report& report) override {
    field(report, "particles/position", "m", [](const Particle& p) { return p.position; });
    field(report, "particles/velocity", "m/s", [](const Particle& p) { return p.velocity; });
    field(report, "particles/predicted", "m",
          [](const Particle& p) { return p.position - p.correction; });
    report.series("length_error", "1", view_of(length_error(case_.rope, particles_).largest));
  }

  void report_metrics(int /*lane*/, Report& report) override {
    const pbf::LengthError error = length_error(case_.rope, particles_);
    report.count("particles", std::ssize(particles_));
    report.metric("length_error", error.largest);
    report.metric("mean_length_error", error.mean);
    report.metric("worst_length_error", worst_error_);
    if (context_.processor.device == DeviceKind::cuda)
      report.warn("pbd_rope computes on the CPU and leaves the GPU idle");
  }

  void visit_state(int /*lane*/, State& state) override {
    state.visit("particles", particles_);
    std::vector<double> worst{worst_error_};
    state.visit("worst_length_error", worst);
    worst_error_ = worst.at(0);
  }

 private:
  template <class VectorOf>
  void field(Report& report, std::string_view name, std::string_view unit,
             const VectorOf& vector_of) const {
    if (!report.wants(name)) return;
    std::vector<Real> values;
    for (const Particle& particle : particles_) {
      const Vec3<Real> v = vec_cast<Real>(vector_of(particle));
      values.insert(values.end(), {v.x, v.y});
      if (case_.dimensions == 3) values.push_back(v.z);
    }
    report.field(
        name, unit,
        {store::scalar_of<Real>(), {std::ssize(particles_), case_.dimensions}, values.data()});
  }

  const PbdRopeCase& case_;
  JobContext context_;
  std::vector<Particle> particles_;
  /// Of any segment after any step.
  double worst_error_ = 0;
};

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  const auto& from = dynamic_cast<const PbdRopeCase&>(*cases.front());
  if (from.precision == Precision::float32)
    return std::make_unique<PbdRopeJob<float>>(from, context);
  return std::make_unique<PbdRopeJob<double>>(from, context);
}

}  // namespace

Kind pbd_rope_kind() {
  return {.name = "pbd_rope",
          .about = "A small position-based rope, with given or learned constraints.",
          .keys = pbd_rope_keys,
          .read = read_pbd_rope_case,
          .start = start};
}

}  // namespace lissom::kinds
