#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"

namespace lissom::runner {

/// From now on SIGUSR1, SIGTERM and SIGINT ask for a stop instead of ending the process. A second
/// SIGINT, over a second after the first, does end it.
void catch_stop_signals();

/// Whether to save the state and stop. Any thread may use it.
class Stop {
 public:
  /// The wall time counts from now.
  explicit Stop(std::optional<double> walltime = std::nullopt) : walltime_(walltime) {}

  bool requested() const;
  /// As another rank or thread asks.
  void request() { requested_ = true; }
  /// Asks for a stop unless the wall time has room for another piece of work like the last, which
  /// took `seconds`, and for saving the state.
  void mind_walltime(double seconds);
  /// "SIGUSR1", "the wall time".
  std::string cause() const;

 private:
  std::optional<double> walltime_;
  Stopwatch watch_;
  std::atomic<bool> requested_ = false;
  std::atomic<bool> out_of_time_ = false;
};

/// Seconds, from a time as Slurm writes it: M, M:S, H:M:S, D-H, D-H:M or D-H:M:S.
std::optional<double> parse_slurm_time(const std::string& text);

constexpr const char* slurm_time_forms =
    "a time above zero, as minutes, minutes:seconds, hours:minutes:seconds or days-hours";

}  // namespace lissom::runner
