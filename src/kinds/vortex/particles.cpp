#include "kinds/vortex/particles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "job/report.hpp"
#include "job/state.hpp"
#include "kinds/vortex/points.hpp"
#include "kinds/vortex/unused_keys.hpp"
#include "solvers/vortex/particles/simulation.hpp"

namespace lissom::kinds {
namespace {

using vortex::Particle;

template <class Real>
std::vector<Vec3<Real>> column(const std::vector<Particle<Real>>& particles,
                               Vec3<Real> Particle<Real>::* member) {
  std::vector<Vec3<Real>> values(particles.size());
  std::ranges::transform(particles, values.begin(), member);
  return values;
}

/// Per unit density [m^4/s]. At the start it equals that of the segments.
template <class Real>
Vec3<double> impulse(const std::vector<Particle<Real>>& particles) {
  Vec3<double> sum;
  for (const auto& [position, strength] : particles) {
    sum += cross(vec_cast<double>(position), vec_cast<double>(strength));
  }
  return 0.5 * sum;
}

bool count_changes(const vortex::Scene& scene) {
  return !scene.emitters.empty() || scene.reseeding.min_circulation > 0 || scene.reseeding.keep;
}

template <class Real>
class ParticleJob final : public Job {
 public:
  ParticleJob(const VortexCase& from, const vortex::Scene& whole, const JobContext& context)
      : case_(from),
        simulation_(vortex::make_particle_simulation<Real>(whole, context.processor, context.ranks,
                                                           context.counters)),
        first_impulse_(impulse(simulation_->state().particles)),
        strongest_(strongest_element(whole)),
        max_strength_(from.limits.strength) {}

  void advance(std::span<const Lane> lanes) override {
    simulation_->step(lanes.front().dt, lanes.front().step + 1);
    if (!case_.limits.strength) {
      max_strength_ =
          automatic_strength_limit(strongest_, case_.scene.core_radius, lanes.front().dt);
    }
  }

  std::optional<std::string> failure(int /*lane*/) override {
    if (const std::optional<Index> broken = simulation_->first_broken_particle()) {
      return fmt::format("particle {} is not finite", *broken);
    }
    if (auto cause = case_.limits.check_count(simulation_->count(), count_changes(case_.scene),
                                              "particle")) {
      return cause;
    }
    if (!max_strength_) return std::nullopt;
    const std::optional<Index> i = simulation_->first_strength_above(*max_strength_);
    if (!i) return std::nullopt;
    const double strength = norm(vec_cast<double>(simulation_->state().particles[*i].strength));
    return runaway_strength("particle", *i, strength, *max_strength_);
  }

  void report_constants(int /*lane*/, Report& report) override {
    report_probe_positions(case_.scene.probes, case_.precision, report);
  }

  void report_frame(int /*lane*/, Report& report) override {
    const vortex::ParticleState<Real> state = simulation_->state();
    const std::vector<Particle<Real>>& particles = state.particles;
    report.field("particles/position", "m", view_of(column(particles, &Particle<Real>::position)));
    report.field("particles/strength", "m^3/s",
                 view_of(column(particles, &Particle<Real>::strength)));
    if (report.wants("probes/velocity")) {
      report.field("probes/velocity", "m/s", view_of(simulation_->probe_velocities()));
    }
    if (case_.tracer_groups.any()) {
      case_.tracer_groups.report(view_of(column(state.tracers, &Particle<Real>::position)), report);
    }
    report.series("impulse", "m^4/s", view_of(impulse(particles)));
    if (const Index count = std::ssize(particles); count_changes(case_.scene)) {
      report.series("particles", "1", {store::Scalar::int64, {}, &count});
    }
    case_.planes.report_series(particles, report);
  }

  void report_metrics(int /*lane*/, Report& report) override {
    const std::vector<Particle<Real>> particles = simulation_->state().particles;
    double strength = 0;
    for (const Particle<Real>& p : particles) strength += norm(vec_cast<double>(p.strength));
    report.count("particles", std::ssize(particles));
    report.metric("strength", strength);
    report.metric("impulse", norm(impulse(particles)));
    report.metric("impulse_change", norm(impulse(particles) - first_impulse_));
    case_.planes.report_metrics(particles, report);
  }

  void visit_state(int /*lane*/, State& state) override {
    vortex::ParticleState<Real> held = simulation_->state();
    state.visit("particles", held.particles);
    state.visit("circulations", held.circulations);
    state.visit("tracers", held.tracers);
    if (state.restoring()) simulation_->set_state(held);
  }

 private:
  const VortexCase& case_;
  std::unique_ptr<vortex::ParticleSimulation<Real>> simulation_;
  Vec3<double> first_impulse_;
  double strongest_;
  /// The automatic limit needs the time step, so it does not hold before the first.
  std::optional<double> max_strength_;
};

}  // namespace

config::Key model_key() {
  return config::choice("model", {"segments", "particles"},
                        "particles is the classical vortex particle method, for comparison: each "
                        "segment becomes a particle at its midpoint.")
      .or_default("segments");
}

void outline_particles(const config::Value& config, VortexCase& scene) {
  refuse_unused_keys(
      config,
      {"model", "core_radius", "summation", "freestream", "rings", "tubes", "segments", "emitters",
       "decay", "reseeding", "limits", "tracers", "planes", "probes"},
      "model: particles");
  if (const config::Value method = config["summation"]["method"]; method.is("tree")) {
    method.refuse("auto or direct, since particles are summed directly");
  }
  Outline& outline = scene.outline;
  const vortex::Reseeding& reseeding = scene.scene.reseeding;
  if (reseeding.max_length > 0 || reseeding.merge_distance > 0) {
    outline.warnings.emplace_back(
        "reseeding.max_length and reseeding.merge do not apply to particles");
  }
  if (scene.limits.circulation) {
    outline.warnings.emplace_back(
        "limits.circulation does not apply to particles; use limits.strength");
  }

  *std::ranges::find(outline.sets, "segments", &store::ElementSet::name) = {
      .name = "particles",
      .cell = "vertex",
      .points = {"position"},
      .count_changes = count_changes(scene.scene)};
  const Index values =
      std::ranges::find(outline.fields, "segments/start", &FieldOutline::name)->values;
  std::erase_if(outline.fields,
                [](const FieldOutline& field) { return field.name.starts_with("segments/"); });
  outline.fields.insert(outline.fields.begin(),
                        {{"particles/position", values}, {"particles/strength", values}});
}

std::unique_ptr<Job> start_particles(const VortexCase& from, const vortex::Scene& whole,
                                     const JobContext& context) {
  if (from.precision == Precision::float32) {
    return std::make_unique<ParticleJob<float>>(from, whole, context);
  }
  return std::make_unique<ParticleJob<double>>(from, whole, context);
}

}  // namespace lissom::kinds
