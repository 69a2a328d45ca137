#include "solvers/vortex/bodies/boundaries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "exec/phase.hpp"
#include "solvers/vortex/bodies/wall.hpp"
#include "solvers/vortex/summer.hpp"

namespace lissom::vortex {
namespace {

constexpr PhaseName factor_phase{.name = "vortex.factor", .unit = "faces"};
constexpr PhaseName solve_phase{.name = "vortex.boundary", .unit = "entries"};
constexpr PhaseName push_phase{.name = "vortex.push_out", .unit = "points"};

constexpr int max_sweeps = 200;

}  // namespace

template <class Real, class Space>
class Boundaries<Real, Space>::Solver {
  struct Member {
    walls::Wall<Real, Space> wall;
    /// In the scene.
    std::size_t number;
    /// In the arrays that hold the samples of all members.
    Index first_sample;
  };
  /// The slip bodies come first, so they are a group, as are all bodies.
  using Group = std::span<Member>;

 public:
  Solver(Space space, const std::vector<Body>& bodies, Communicator& ranks, Counters& counters)
      : space_(space),
        counters_(counters),
        summer_(space, {.method = Summation::Method::direct}, Kernel::rosenhead_moore, ranks,
                counters) {
    add_members(bodies, WallCondition::slip);
    slip_count_ = members_.size();
    add_members(bodies, WallCondition::shedding);
  }

  Group slipping() { return Group(members_).first(slip_count_); }
  Group shedding() { return Group(members_).subspan(slip_count_); }
  Group all() { return members_; }

  /// Solves each body in turn, in the flow of the others, until that flow no longer changes.
  void solve(Group group, double time, const Flow& flow) {
    if (group.empty()) return;
    run_phase(space_, counters_, solve_phase, 0, [&] {
      for (Member& member : all()) member.wall.place(time, part(samples_, member));
      check_overlaps(time);
    });
    const Index count = group.back().first_sample + group.back().wall.faces();
    flow(samples_.span().subspan(0, count), flow_.span().subspan(0, count));

    constexpr Real tolerance = std::is_same_v<Real, float> ? Real(1e-4) : Real(1e-8);
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
      walls::Progress<Real> progress;
      for (std::size_t m = 0; m < group.size(); ++m) {
        compare(group[m], sweep == 0 ? group.first(m) : group, &group[m]);
        run_phase(space_, counters_, solve_phase, group[m].wall.matrix_size(), [&] {
          group[m].wall.solve();
          if (sweep == 0) return;
          progress = walls::CompareWanted<Real, Space>::combine(progress,
                                                                group[m].wall.progress(scratch_));
        });
      }
      if (group.size() == 1) return;
      if (sweep > 0 && progress.largest_change <= tolerance * progress.largest) return;
    }
    fail(
        fmt::format("the flow between the bodies did not settle in {} sweeps; move them apart, or "
                    "give them more faces",
                    max_sweeps));
  }

  ShedEdges<Real, Space> shed(double time, const Flow& flow) {
    if (shedding().empty()) return {};
    solve(all(), time, flow);
    run_phase(space_, counters_, solve_phase, 0, [&] {
      auto vertices = shed_vertices_.span();
      auto circulations = shed_circulations_.span();
      for (const Member& member : shedding()) {
        copy_items(member.wall.vertices(), vertices);
        copy_items(member.wall.circulations(), circulations);
        vertices = vertices.subspan(member.wall.vertices().size(), vertices.size());
        circulations = circulations.subspan(member.wall.circulations().size(), circulations.size());
      }
    });
    return {shed_vertices_.span(), shed_edges_.span(), shed_circulations_.span()};
  }

  void add_velocity(const Member& member, Points targets, Vectors velocities) {
    if (targets.size() == 0) return;
    const Vectors terms = terms_.renew(targets.size());
    summer_.sum(member.wall.sources(), {}, member.wall.core(), targets, {}, terms);
    run_phase(space_, counters_, solve_phase, 0, [&] {
      for_each(space_, terms.size(), walls::Accumulate<Real, Space>{terms, velocities});
    });
  }

  void push_out(double time, Vectors points, double clearance) {
    for (const Member& member : all()) {
      const walls::PushOut<Real, Space> push{member.wall.solid(time), points,
                                             member.wall.gap(clearance)};
      run_phase(space_, counters_, push_phase, points.size(),
                [&] { for_each(space_, points.size(), push); });
    }
  }

  std::vector<double> wall_residuals(double time, const Flow& flow) {
    solve(all(), time, flow);
    std::vector<double> residuals(members_.size());
    for (Member& member : all()) {
      compare(member, all(), nullptr);
      residuals[member.number] = member.wall.residual();
    }
    if (!shedding().empty()) solve(slipping(), time, flow);
    return residuals;
  }

  const std::optional<std::string>& failure() const { return failure_; }

 private:
  void add_members(const std::vector<Body>& bodies, WallCondition condition) {
    std::vector<Edge> shed_edges;
    for (std::size_t b = 0; b < bodies.size(); ++b) {
      if (bodies[b].condition != condition) continue;
      run_phase(space_, counters_, factor_phase, std::ssize(bodies[b].samples), [&] {
        const Lattice lattice = lattice_of(bodies[b], bodies);
        members_.push_back({{space_, bodies[b], lattice}, b, samples_.size()});
        samples_.renew(samples_.size() + std::ssize(bodies[b].samples));
        if (condition == WallCondition::slip) return;
        const Index first = shed_vertices_.size();
        for (const geometry::MeshEdge& edge : lattice.edges) {
          shed_edges.push_back({first + edge.start, first + edge.end});
        }
        shed_vertices_.renew(first + std::ssize(lattice.vertices));
      });
    }
    flow_.renew(samples_.size());
    from_bodies_.renew(samples_.size());
    shed_edges_ = Buffer<Edge, Space>::uploaded(shed_edges);
    shed_circulations_.renew(shed_edges_.size());
  }

  static Vectors part(Buffer<Vec3<Real>, Space>& whole, const Member& member) {
    return whole.span().subspan(member.first_sample, member.wall.faces());
  }

  /// Holds a member's condition against the flow and the loops of `others`, but for `left_out`.
  void compare(Member& member, Group others, const Member* left_out) {
    const Vectors from_bodies = part(from_bodies_, member);
    run_phase(space_, counters_, solve_phase, 0, [&] {
      for_each(space_, from_bodies.size(), walls::Accumulate<Real, Space>{{}, from_bodies});
    });
    for (const Member& other : others) {
      if (&other != left_out) add_velocity(other, part(samples_, member), from_bodies);
    }
    run_phase(space_, counters_, solve_phase, 0,
              [&] { member.wall.compare(part(flow_, member), from_bodies); });
  }

  void check_overlaps(double time) {
    for (const Member& outer : all()) {
      for (const Member& inner : all()) {
        if (&inner == &outer) continue;
        const walls::IsInside<Real, Space> is_inside{outer.wall.solid(time), part(samples_, inner)};
        if (!find_first(space_, inner.wall.faces(), is_inside, search_.span())) continue;
        fail(fmt::format("bodies {} and {} overlap at {:g} s", std::min(outer.number, inner.number),
                         std::max(outer.number, inner.number), time));
      }
    }
  }

  void fail(std::string cause) {
    if (!failure_) failure_ = std::move(cause);
  }

  Space space_;
  Counters& counters_;
  Summer<Real, Space> summer_;
  std::vector<Member> members_;
  std::size_t slip_count_ = 0;
  std::optional<std::string> failure_;

  // By sample.
  Buffer<Vec3<Real>, Space> samples_;
  Buffer<Vec3<Real>, Space> flow_;
  Buffer<Vec3<Real>, Space> from_bodies_;

  Buffer<Vec3<Real>, Space> shed_vertices_;
  Buffer<Edge, Space> shed_edges_;
  Buffer<Real, Space> shed_circulations_;

  Buffer<Vec3<Real>, Space> terms_;
  Buffer<Index, Space> search_{1};
  Scratch<Space> scratch_;
};

template <class Real, class Space>
Boundaries<Real, Space>::Boundaries(Space space, const std::vector<Body>& bodies,
                                    Communicator& ranks, Counters& counters)
    : solver_(std::make_unique<Solver>(space, bodies, ranks, counters)) {}

template <class Real, class Space>
Boundaries<Real, Space>::~Boundaries() = default;

template <class Real, class Space>
ShedEdges<Real, Space> Boundaries<Real, Space>::shed(double time, const Flow& flow) {
  return solver_->shed(time, flow);
}

template <class Real, class Space>
void Boundaries<Real, Space>::solve(double time, const Flow& flow) {
  solver_->solve(solver_->slipping(), time, flow);
}

template <class Real, class Space>
void Boundaries<Real, Space>::add_velocity(Points targets, Vectors velocities) {
  for (const auto& member : solver_->slipping()) solver_->add_velocity(member, targets, velocities);
}

template <class Real, class Space>
Vec3<double> Boundaries<Real, Space>::bound_impulse() {
  Vec3<double> sum;
  for (const auto& member : solver_->slipping()) sum += member.wall.impulse();
  return sum;
}

template <class Real, class Space>
void Boundaries<Real, Space>::push_out(double time, Vectors points, double clearance) {
  solver_->push_out(time, points, clearance);
}

template <class Real, class Space>
std::vector<double> Boundaries<Real, Space>::wall_residuals(double time, const Flow& flow) {
  return solver_->wall_residuals(time, flow);
}

template <class Real, class Space>
std::optional<std::string> Boundaries<Real, Space>::failure() const {
  return solver_->failure();
}

template class Boundaries<float, Host>;
template class Boundaries<double, Host>;
template class Boundaries<float, Device>;
template class Boundaries<double, Device>;

}  // namespace lissom::vortex
