#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/processor.hpp"
#include "solvers/fem/model.hpp"

namespace lissom {
class Communicator;
class Counters;
}  // namespace lissom

namespace lissom::fem {

/// All that the next step depends on, by node of the mesh. Single precision fits in it exactly.
struct BodyState {
  /// [m] Follows a body without holds, so that its offsets stay small however far it flies.
  Vec3<double> origin;
  /// [m]
  std::vector<Vec3<double>> offsets;
  /// [m/s]
  std::vector<Vec3<double>> velocities;

  /// From the position at rest [m].
  Vec3<double> displacement(Index node) const { return origin + offsets[node]; }
};

/// `count` steps of one case, the first of which starts at the time `first` * `dt`.
struct Steps {
  Index first = 0;
  /// With none, the case stays as it is.
  Index count = 0;
  double dt = 0;
};

/// The work of an implicit or static case in its last advance().
struct Effort {
  Index newton_iterations = 0;
  Index cg_iterations = 0;
};

/// One case or a batch, with a lane for each. All start at rest. No bit of a result depends on
/// the batch, threads, ranks or device, or on how steps are grouped into calls. When ranks share a
/// case, every call is collective and answers alike on all of them.
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// By lane. On a card, a batch takes one launch however many steps are asked for.
  virtual void advance(std::span<const Steps> lanes) = 0;
  /// Why the last advance() left the case unable to go on. Costs nothing.
  virtual std::optional<std::string> failure(int lane) const = 0;
  virtual Effort effort(int /*lane*/) const { return {}; }

  /// Of the whole mesh, on every rank.
  virtual BodyState state(int lane) = 0;
  virtual void set_state(int lane, const BodyState& state) = 0;
  /// Replaces the model's loads from the next step on: a force [N] for each node.
  virtual void set_loads(int lane, std::span<const Vec3<double>> loads) = 0;
};

/// How many cases are worth putting in one batch on any processor: 1 unless they are explicit and
/// small.
int largest_batch(const Model& model);

/// The most bytes that a simulation of one case takes on the host, beside the model.
double memory_needed(Index nodes, Index elements, Method method, Precision precision);

/// The models have one batch_key(). Several ranks can share only a lone explicit case. The implicit
/// and static methods compute in double whatever the precision. All arguments must outlive it,
/// except for the list of models itself.
std::unique_ptr<Simulation> make_simulation(std::span<const Model* const> models,
                                            Precision precision, const Processor& processor,
                                            Communicator& ranks, Counters& counters);

}  // namespace lissom::fem
