#include "solvers/vortex/simulation.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "exec/phase.hpp"
#include "solvers/vortex/direct_sum.hpp"
#include "solvers/vortex/functors.hpp"
#include "solvers/vortex/mesh.hpp"
#include "solvers/vortex/shared_array.hpp"

namespace lissom::vortex {
namespace {

constexpr PhaseName sum_phase{.name = "vortex.sum", .unit = "pairs"};
constexpr PhaseName integrate_phase{.name = "vortex.integrate", .unit = "vertices"};

template <class Real>
std::vector<Vec3<Real>> rounded(const std::vector<Vec3<double>>& points) {
  std::vector<Vec3<Real>> result(points.size());
  std::ranges::transform(points, result.begin(), vec_cast<Real, double>);
  return result;
}

template <class Real>
std::vector<Real> circulations_of(const std::vector<Segment>& segments) {
  std::vector<Real> result(segments.size());
  std::ranges::transform(segments, result.begin(),
                         [](const Segment& s) { return static_cast<Real>(s.circulation); });
  return result;
}

template <class Real, class Space>
class SimulationOn final : public Simulation<Real> {
  template <class T>
  using Array = Buffer<T, Space>;
  using Points = Array<Vec3<Real>>;
  using Velocities = SharedArray<Vec3<Real>, Space>;

 public:
  SimulationOn(Space space, const Scene& scene, const Mesh& mesh, Communicator& ranks,
               Counters& counters)
      : space_(space),
        counters_(counters),
        freestream_(vec_cast<Real>(scene.freestream)),
        core_(static_cast<Real>(scene.core_radius)),
        kernel_(scene.kernel),
        edges_(Array<Edge>::uploaded(mesh.edges)),
        joints_(Array<Joints>::uploaded(mesh.joints)),
        circulations_(Array<Real>::uploaded(circulations_of<Real>(scene.segments))),
        probes_(Points::uploaded(rounded<Real>(scene.probes))),
        vertices_(Points::uploaded(rounded<Real>(mesh.vertices))),
        sources_(edges_.size()),
        stage_vertices_(vertices_.size()),
        slopes_(vertices_.size()),
        velocities_(vertices_.size(), ranks),
        probe_velocities_(probes_.size(), ranks),
        search_(1) {
    place_sources(vertices_);
  }

  void step(double dt) override {
    for (int stage = 0; stage < rk4_stages; ++stage) {
      sum_velocities(stage == 0 ? vertices_ : stage_vertices_, velocities_);
      Points& next = stage == rk4_stages - 1 ? vertices_ : stage_vertices_;
      run_phase(space_, counters_, integrate_phase, vertices_.size(), [&] {
        advance_vertices(stage, static_cast<Real>(dt), next);
        place_sources(next);
      });
    }
  }

  std::optional<Index> first_broken_segment() override {
    const IsBroken<Real, Space> is_broken{.edges = edges_.span(), .vertices = vertices_.span()};
    std::optional<Index> first;
    run_phase(space_, counters_, integrate_phase, 0,
              [&] { first = find_first(space_, edges_.size(), is_broken, search_.span()); });
    return first;
  }

  SegmentArrays<Real> segments() override {
    const std::vector<Vec3<Real>> positions = vertices();
    SegmentArrays<Real> result;
    result.start.reserve(edges_.size());
    result.end.reserve(edges_.size());
    for (const Edge& edge : edges_.download()) {
      result.start.push_back(positions[edge.start]);
      result.end.push_back(positions[edge.end]);
    }
    result.circulation = circulations_.download();
    return result;
  }

  std::vector<Vec3<Real>> probe_velocities() override {
    if (probes_.size() > 0) sum_velocities(probes_, probe_velocities_);
    return probe_velocities_.whole().download();
  }

  std::vector<Vec3<Real>> vertices() override { return vertices_.download(); }

  void set_vertices(const std::vector<Vec3<Real>>& positions) override {
    vertices_.upload(positions);
    place_sources(vertices_);
  }

 private:
  void place_sources(const Points& positions) {
    for_each(space_, edges_.size(),
             MakeSource<Real, Space>{.edges = edges_.span(),
                                     .circulations = circulations_.span(),
                                     .vertices = positions.span(),
                                     .sources = sources_.span()});
  }

  void sum_velocities(const Points& targets, Velocities& result) {
    const DirectSum<Real, Space> sum{.sources = sources_.span(),
                                     .joints = joints_.span(),
                                     .targets = result.share_of(targets.span()),
                                     .velocities = result.share(),
                                     .freestream = freestream_,
                                     .core = core_,
                                     .kernel = kernel_};
    run_phase(space_, counters_, sum_phase, sum.targets.size() * sum.sources.size(),
              [&] { evaluate(space_, sum); });
    result.gather(space_, counters_);
  }

  void advance_vertices(int stage, Real dt, Points& next) {
    for_each(space_, vertices_.size(),
             AdvanceVertex<Real, Space>{.start_of_step = vertices_.span(),
                                        .velocities = velocities_.whole().span(),
                                        .slopes = slopes_.span(),
                                        .next = next.span(),
                                        .dt = dt,
                                        .stage = stage});
  }

  Space space_;
  Counters& counters_;

  // Model.
  Vec3<Real> freestream_;
  Real core_;
  Kernel kernel_;
  Array<Edge> edges_;
  Array<Joints> joints_;
  Array<Real> circulations_;
  Points probes_;

  // State.
  Points vertices_;

  // Scratch. Between calls, the sources are those of vertices_.
  Array<Source<Real>> sources_;
  Points stage_vertices_;
  Points slopes_;
  Velocities velocities_;
  Velocities probe_velocities_;
  Array<Index> search_;
};

}  // namespace

template <class Real>
std::unique_ptr<Simulation<Real>> make_simulation(const Scene& scene, const Processor& processor,
                                                  Communicator& ranks, Counters& counters) {
  expect(scene.core_radius > 0, "the core radius must be positive");
  const Mesh mesh = weld(scene.segments);
  if (processor.device == DeviceKind::cuda) {
    return std::make_unique<SimulationOn<Real, Device>>(Device{}, scene, mesh, ranks, counters);
  }
  const Host host{.threads = processor.threads};
  return std::make_unique<SimulationOn<Real, Host>>(host, scene, mesh, ranks, counters);
}

template std::unique_ptr<Simulation<float>> make_simulation(const Scene&, const Processor&,
                                                            Communicator&, Counters&);
template std::unique_ptr<Simulation<double>> make_simulation(const Scene&, const Processor&,
                                                             Communicator&, Counters&);

}  // namespace lissom::vortex
