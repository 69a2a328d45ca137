#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "exec/processor.hpp"
#include "solvers/coupled/model.hpp"

namespace lissom {
class Counters;
}

namespace lissom::coupled {

/// What one case does in one call: `intervals` runs of `stride` steps each.
struct Steps {
  /// With none, the case stays as it is.
  Index intervals = 0;
  /// For each interval, a control for each of the model's handles and then each driven body.
  std::span<const rod::Control> controls;
};

/// A batch of cases with a lane for each, stepped explicitly. No bit of a result depends on the
/// batch, the threads or the device, or on how intervals are grouped into calls.
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// By lane. On a card this is one launch, however many steps it takes.
  virtual void advance(std::span<const Steps> lanes, int stride) = 0;
  /// Why the last advance() left the case unable to go on.
  virtual std::optional<std::string> failure(int lane) = 0;

  virtual State state(int lane) = 0;
  virtual void set_state(int lane, const State& state) = 0;

  // Gradients. Record, advance, and then go back through the same calls from last to first, adding
  // the derivative of the loss wherever it looked at a state.

  /// Starts a record at the present state. While it lasts, all lanes take the same steps. Memory
  /// is least if about `expected_steps` follow, and then grows as their square root.
  virtual void record(Index expected_steps) = 0;
  /// Adds the derivative of the loss by the state that the reverse pass has come back to.
  virtual void add_adjoint(int lane, const State& derivative) = 0;
  /// Goes back through the last advance() that is still recorded. Returns by lane the derivative
  /// of the loss by that call's controls.
  virtual std::vector<std::vector<rod::Control>> retreat() = 0;
  /// The derivative of the loss by the state that the reverse pass has come back to.
  virtual State adjoint(int lane) = 0;
  /// Ends a record that has been gone back through, and returns by lane the derivative of the loss
  /// by the materials. The cases are then as they were when the record began.
  virtual std::vector<Materials> finish() = 0;
};

/// Cases with equal keys can share a batch. They may differ in any number, and in the vertices of
/// handles that have neither clamp nor torque.
std::string batch_key(const Model& model);

/// How many cases are worth putting in one batch on any processor.
int largest_batch(const Model& model);

/// About the most bytes that a simulation of one case takes on the host, without a record.
double memory_needed(const Model& model, Precision precision);

/// The models have one batch_key(), and each comes with its step [s]. The models and the counters
/// must outlive the simulation.
std::unique_ptr<Simulation> make_simulation(std::span<const Model* const> models,
                                            std::span<const double> dts, Precision precision,
                                            const Processor& processor, Counters& counters);

}  // namespace lissom::coupled
