#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "exec/span.hpp"
#include "solvers/vortex/bodies/body.hpp"
#include "solvers/vortex/mesh.hpp"

namespace lissom::vortex {

/// The edges that the shedding bodies release in one step. They form closed loops. Their number
/// and order never change, so some may have no circulation to speak of.
template <class Real, class Space>
struct ShedEdges {
  Span<const Vec3<Real>, Space> vertices;
  Span<const Edge, Space> edges;
  Span<const Real, Space> circulations;
};

/// How far push_out keeps a point from a wall, in units of the body's spacing.
inline constexpr double vertex_clearance = 0.25;
inline constexpr double tracer_clearance = 0.05;

/// The solid bodies of a scene, of which there may be none. It holds no state: each solve depends
/// on its time and its flow alone. Calls are collective and time their own phases. A step is:
///
///   shed(t, flow), and add its edges to the cloud;
///   at each stage, solve(stage time, flow), then add_velocity(targets, velocities);
///   push_out(t + dt, ...).
template <class Real, class Space>
class Boundaries {
 public:
  using Points = Span<const Vec3<Real>, Space>;
  using Vectors = Span<Vec3<Real>, Space>;
  /// Writes the velocity of the free stream and the cloud, without the bodies', at every target.
  using Flow = std::function<void(Points targets, Vectors velocities)>;

  /// Factors each body's matrix. `ranks` and `counters` must outlive this.
  Boundaries(Space space, const std::vector<Body>& bodies, Communicator& ranks, Counters& counters);
  ~Boundaries();
  Boundaries(const Boundaries&) = delete;
  Boundaries& operator=(const Boundaries&) = delete;

  /// Solves all bodies together. The result lasts until the next shed() or wall_residuals().
  /// Does not call `flow` if no body sheds.
  ShedEdges<Real, Space> shed(double time, const Flow& flow);

  /// Finds the bound loops of the slip bodies. Does not call `flow` if there is no such body.
  void solve(double time, const Flow& flow);
  /// Adds what the bound loops of the last solve() induce.
  void add_velocity(Points targets, Vectors velocities);
  /// Of the bound loops of the last solve(), per unit density [m^4/s]. Copies arrays to the host.
  Vec3<double> bound_impulse();

  /// Moves each point that is inside a body, or nearer than `clearance`, out to that distance.
  void push_out(double time, Vectors points, double clearance);

  /// By body: the root mean square over its samples of the velocity by which the condition is
  /// missed [m/s], with the edges that shed() would release. Leaves the bound loops as solve()
  /// does. Copies arrays to the host.
  std::vector<double> wall_residuals(double time, const Flow& flow);

  /// Why a solve was not valid: two bodies overlap, or their coupling did not converge.
  std::optional<std::string> failure() const;

 private:
  class Solver;
  std::unique_ptr<Solver> solver_;
};

}  // namespace lissom::vortex
