#include "solvers/vortex/particles/simulation.hpp"

#include <cmath>
#include <utility>

#include "exec/algorithms.hpp"
#include "exec/loops.hpp"
#include "exec/phase.hpp"
#include "solvers/vortex/exchange.hpp"
#include "solvers/vortex/particles/functors.hpp"
#include "solvers/vortex/particles/pair_sum.hpp"
#include "solvers/vortex/planar/point_vortex.hpp"

namespace lissom::vortex {
namespace {

constexpr PhaseName sum_phase{.name = "particles.sum", .unit = "pairs"};
constexpr PhaseName integrate_phase{.name = "particles.integrate", .unit = "particles"};
constexpr PhaseName renew_phase{.name = "particles.renew", .unit = "particles"};

template <class Real>
std::vector<Particle<Real>> markers_at(const std::vector<Vec3<double>>& points) {
  std::vector<Particle<Real>> markers(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) markers[i].position = vec_cast<Real>(points[i]);
  return markers;
}

/// Makes room at the end.
template <class T, class Space>
Span<T, Space> extend(Buffer<T, Space>& buffer, Index count) {
  buffer.resize(buffer.size() + count);
  return buffer.span().subspan(buffer.size() - count, count);
}

/// `Law` moves the particles, and `MarkerLaw` the tracers.
template <class Law, class MarkerLaw, class Real, class Space>
class SimulationOn final : public ParticleSimulation<Real> {
  using Particles = Buffer<Particle<Real>, Space>;

  /// Things that RK4 advances, and its scratch for them.
  struct Swarm {
    Particles now;
    Particles staged;
    Particles slopes;
    Particles rates;

    const Particles& at(int stage) const { return stage == 0 ? now : staged; }
  };

 public:
  SimulationOn(Space space, const Scene& scene, const ParticleState<Real>& first,
               Communicator& ranks, Counters& counters)
      : space_(space),
        ranks_(ranks),
        counters_(counters),
        freestream_(vec_cast<Real>(scene.freestream)),
        core2_(static_cast<Real>(scene.core_radius * scene.core_radius)),
        decay_(scene.decay),
        reseeding_(scene.reseeding),
        emitters_(scene.emitters),
        tracer_sources_(scene.tracer_sources),
        probes_(Particles::uploaded(markers_at<Real>(scene.probes))),
        exchange_(space, ranks, counters) {
    set_state(first);
  }

  void step(double dt, Index number) override {
    for (int stage = 0; stage < rk4_stages; ++stage) {
      sum<MarkerLaw>(particles_.at(stage), tracers_.at(stage), tracers_.rates);
      sum<Law>(particles_.at(stage), particles_.at(stage), particles_.rates);
      run_phase(space_, counters_, integrate_phase, count() + tracers_.now.size(), [&] {
        advance(particles_, static_cast<Real>(dt), stage);
        advance(tracers_, static_cast<Real>(dt), stage);
      });
    }
    run_phase(space_, counters_, renew_phase, count(), [&] {
      decay(dt);
      emit(number);
      delete_spent();
    });
  }

  std::optional<Index> first_broken_particle() override {
    return first_particle(IsBrokenParticle<Real, Space>{particles_.now.span()});
  }

  std::optional<Index> first_strength_above(double limit) override {
    return first_particle(ParticleExceeds<Real, Space>{particles_.now.span(), limit});
  }

  Index count() const override { return particles_.now.size(); }

  std::vector<Vec3<Real>> probe_velocities() override {
    sum<MarkerLaw>(particles_.now, probes_, tracers_.rates);
    std::vector<Vec3<Real>> velocities;
    velocities.reserve(probes_.size());
    for (const Particle<Real>& rate : tracers_.rates.download())
      velocities.push_back(rate.position);
    return velocities;
  }

  ParticleState<Real> state() override {
    return {particles_.now.download(), circulations_.download(), tracers_.now.download()};
  }

  void set_state(const ParticleState<Real>& state) override {
    particles_.now = Particles::uploaded(state.particles);
    circulations_ = Buffer<Real, Space>::uploaded(state.circulations);
    tracers_.now = Particles::uploaded(state.tracers);
  }

 private:
  template <class Predicate>
  std::optional<Index> first_particle(const Predicate& predicate) {
    std::optional<Index> first;
    run_phase(space_, counters_, integrate_phase, 0,
              [&] { first = find_first(space_, count(), predicate, places_.renew(1)); });
    return first;
  }

  template <class By>
  void sum(const Particles& sources, const Particles& targets, Particles& result) {
    const Span<Particle<Real>, Space> rates = result.renew(targets.size());
    if (targets.size() == 0) return;
    const std::vector<Index> offsets = even_shares(targets.size(), ranks_.size());
    const Index first = offsets[ranks_.rank()];
    const Index share = offsets[ranks_.rank() + 1] - first;
    const PairSum<By, Real, Space> pairs{.sources = sources.span(),
                                         .targets = targets.span().subspan(first, share),
                                         .rates = rates.subspan(first, share),
                                         .freestream = freestream_,
                                         .core2 = core2_};
    run_phase(space_, counters_, sum_phase, share * sources.size(),
              [&] { evaluate(space_, pairs); });
    exchange_.gather(rates, offsets);
  }

  void advance(Swarm& swarm, Real dt, int stage) {
    const Index size = swarm.now.size();
    swarm.staged.resize(size);
    swarm.slopes.resize(size);
    Particles& next = stage == rk4_stages - 1 ? swarm.now : swarm.staged;
    for_each(space_, size,
             AdvanceParticle<Real, Space>{.start_of_step = swarm.now.span(),
                                          .rates = swarm.rates.span(),
                                          .slopes = swarm.slopes.span(),
                                          .next = next.span(),
                                          .dt = dt,
                                          .stage = stage});
  }

  void decay(double dt) {
    if (decay_ == 0) return;
    for_each(space_, count(),
             DecayParticle<Real, Space>{particles_.now.span(), circulations_.span(),
                                        static_cast<Real>(std::exp(-decay_ * dt))});
  }

  void emit(Index step) {
    for (const Emitter& emitter : emitters_) {
      for_each(space_, emitter.per_step,
               EmitParticle<Real, Space>{emitter, step, extend(particles_.now, emitter.per_step),
                                         extend(circulations_, emitter.per_step)});
    }
    for (const TracerSource& source : tracer_sources_) {
      for_each(space_, source.per_step,
               EmitMarker<Real, Space>{source, step, extend(tracers_.now, source.per_step)});
    }
  }

  void delete_spent() {
    if (reseeding_.min_circulation == 0 && !reseeding_.keep) return;
    for_each(
        space_, count(),
        MarkSurvivor<Real, Space>{.particles = particles_.now.span(),
                                  .circulations = circulations_.span(),
                                  .stays = places_.renew(count()),
                                  .min_circulation = static_cast<Real>(reseeding_.min_circulation),
                                  .bounded = reseeding_.keep.has_value(),
                                  .keep = reseeding_.keep.value_or(Region{})});
    const Index survivors = exclusive_scan(space_, places_.span(), scratch_);
    if (survivors == count()) return;
    for_each(space_, count(),
             MoveSurvivor<Real, Space>{particles_.now.span(), circulations_.span(), places_.span(),
                                       particles_.staged.renew(survivors),
                                       spare_circulations_.renew(survivors)});
    std::swap(particles_.now, particles_.staged);
    std::swap(circulations_, spare_circulations_);
  }

  Space space_;
  Communicator& ranks_;
  Counters& counters_;

  // Model.
  Vec3<Real> freestream_;
  Real core2_;
  double decay_;
  Reseeding reseeding_;
  std::vector<Emitter> emitters_;
  std::vector<TracerSource> tracer_sources_;
  Particles probes_;

  // State.
  Swarm particles_;
  Buffer<Real, Space> circulations_;
  Swarm tracers_;

  // Scratch.
  Exchange<Space> exchange_;
  Buffer<Real, Space> spare_circulations_;
  Buffer<Index, Space> places_;
  Scratch<Space> scratch_;
};

template <class Law, class MarkerLaw, class Real>
std::unique_ptr<ParticleSimulation<Real>> make(const Scene& scene, ParticleState<Real> first,
                                               const Processor& processor, Communicator& ranks,
                                               Counters& counters) {
  first.tracers = markers_at<Real>(scene.tracers);
  if (processor.device == DeviceKind::cuda) {
    return std::make_unique<SimulationOn<Law, MarkerLaw, Real, Device>>(Device{}, scene, first,
                                                                        ranks, counters);
  }
  return std::make_unique<SimulationOn<Law, MarkerLaw, Real, Host>>(
      Host{.threads = processor.threads}, scene, first, ranks, counters);
}

}  // namespace

template <class Real>
std::unique_ptr<ParticleSimulation<Real>> make_particle_simulation(const Scene& scene,
                                                                   const Processor& processor,
                                                                   Communicator& ranks,
                                                                   Counters& counters) {
  expect(scene.core_radius > 0, "particles need a core");
  expect(scene.bodies.empty() && scene.forces.empty(), "particles have no bodies and no forces");
  ParticleState<Real> first;
  for (const Segment& segment : scene.segments) {
    first.particles.push_back(particle_for<Real>(segment));
    first.circulations.push_back(static_cast<Real>(segment.circulation));
  }
  return make<Stretching, Advection>(scene, std::move(first), processor, ranks, counters);
}

template <class Real>
std::unique_ptr<ParticleSimulation<Real>> make_planar_simulation(
    const std::vector<Particle<double>>& vortices, const Scene& scene, const Processor& processor,
    Communicator& ranks, Counters& counters) {
  ParticleState<Real> first;
  for (const auto& [position, strength] : vortices) {
    first.particles.push_back({vec_cast<Real>(position), vec_cast<Real>(strength)});
    first.circulations.push_back(static_cast<Real>(strength.z));
  }
  return make<PointVortex, PointVortex>(scene, std::move(first), processor, ranks, counters);
}

template std::unique_ptr<ParticleSimulation<float>> make_particle_simulation(const Scene&,
                                                                             const Processor&,
                                                                             Communicator&,
                                                                             Counters&);
template std::unique_ptr<ParticleSimulation<double>> make_particle_simulation(const Scene&,
                                                                              const Processor&,
                                                                              Communicator&,
                                                                              Counters&);
template std::unique_ptr<ParticleSimulation<float>> make_planar_simulation(
    const std::vector<Particle<double>>&, const Scene&, const Processor&, Communicator&, Counters&);
template std::unique_ptr<ParticleSimulation<double>> make_planar_simulation(
    const std::vector<Particle<double>>&, const Scene&, const Processor&, Communicator&, Counters&);

}  // namespace lissom::vortex
