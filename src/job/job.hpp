#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/index.hpp"

namespace lissom {

class Report;
class State;

/// Where one case of a job stands.
struct Lane {
  /// False once the case has finished or failed; its state must then stay as it is.
  bool active = true;
  /// How many steps it has taken. Lanes differ in this after a restart.
  Index step = 0;
  double dt = 0;
};

/// One or more cases being advanced: a single case, a batch with a lane for each, or one case that
/// several ranks share. Shared, every call is collective and must answer alike on every rank.
/// A case's results must not depend on its lane, its neighbours, or the threads and ranks.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// Takes one step in each active lane.
  virtual void advance(std::span<const Lane> lanes) = 0;
  /// Why the case cannot go on, naming the element. Asked at the start, and after every step and
  /// frame.
  virtual std::optional<std::string> failure(int lane) = 0;
  /// Whether the last step ended the case early, and that is a result: a drone has crashed, say.
  /// That step has no frame, and the case has its metrics. Never true at the start.
  virtual bool has_ended(int /*lane*/) { return false; }

  virtual void report_constants(int /*lane*/, Report& /*report*/) {}
  /// Fields and series. Whether a frame is taken must not change the motion.
  virtual void report_frame(int lane, Report& report) = 0;
  /// After every step, also one that failed: rows of `history`.
  virtual void report_history(int /*lane*/, Report& /*report*/) {}
  /// At the end of a case, also one that failed: what it made, such as weights.
  virtual void report_products(int /*lane*/, Report& /*report*/) {}
  /// At the end of a case that did not fail.
  virtual void report_metrics(int /*lane*/, Report& /*report*/) {}

  /// Everything that the next step depends on and the config does not give.
  virtual void visit_state(int lane, State& state) = 0;
};

}  // namespace lissom
