#pragma once

// Equilibria and implicit steps of rods, on the host in double. docs/rod-implicit.md has the
// method.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "solvers/coupled/model.hpp"

namespace lissom::implicit_rod {

/// What the next call depends on beside the State. Its length is fixed by the model, and a
/// checkpoint keeps it as it is.
using Memory = std::vector<double>;

struct Outcome {
  /// Why the case cannot go on. The state and the memory are then as they were before the call.
  std::optional<std::string> failure;
  /// What the user should know about an equilibrium that was found.
  std::optional<std::string> warning;
  Index newton_iterations = 0;
  /// More than one if the step had to be cut.
  Index steps = 0;
};

/// Why only explicit steps can solve this model, if that is so.
std::optional<std::string> why_explicit_only(const coupled::Model& model);

/// About the most bytes that a Solver takes, unless very many strands touch.
double memory_needed(const coupled::Model& model);

/// One case. Results depend on the arguments alone, never on earlier calls. Controls are those of
/// one interval of coupled::Steps.
class Solver {
 public:
  /// The model must outlive it.
  explicit Solver(const coupled::Model& model);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Goes with the model's start, where no load has acted yet.
  Memory start() const;

  /// Advances by `dt` [s].
  Outcome step(coupled::State& state, Memory& memory, std::span<const rod::Control> controls,
               double dt);

  /// Follows stable equilibria from the loads of the last call to the controls and `weight` times
  /// gravity, in as many load steps as that takes. Spins turn clamps and bodies for `duration` [s].
  /// It leaves everything at rest.
  Outcome settle(coupled::State& state, Memory& memory, std::span<const rod::Control> controls,
                 double weight = 1, double duration = 1);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lissom::implicit_rod
