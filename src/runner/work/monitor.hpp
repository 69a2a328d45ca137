#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/ticker.hpp"
#include "runner/folder/layout.hpp"
#include "runner/work/dealer.hpp"
#include "runner/work/meters.hpp"

namespace lissom::runner {

/// What a run last told `lissom status`.
struct ProgressNote {
  /// Negative while unknown.
  double seconds_left = -1;
  std::vector<PhaseTotal> phases;

  static void fields(auto& self, auto& visit) { visit(self.seconds_left, self.phases); }
};

/// The notes of the runs that are at work in a folder.
std::vector<ProgressNote> read_progress(const Folder& folder);

/// Shows progress from rank 0 while it lives: as a bar on a terminal, as a line in the log now and
/// then, and as a note in the folder.
class Monitor {
 public:
  /// The work is `cases` cases; `steps` is that of a lone case, and otherwise 0.
  Monitor(const Folder& folder, Dealer& dealer, const Meters& meters, Index cases, Index steps);
  ~Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

 private:
  /// [s] Lines thin out from the first gap to the last, so that a long run's log stays short.
  static constexpr double first_line_gap = 5;
  static constexpr double last_line_gap = 600;

  void tick();
  void write_note(double seconds_left) const;

  std::filesystem::path note_;
  Dealer& dealer_;
  const Meters& meters_;
  Index cases_;
  Index steps_;
  Stopwatch watch_;
  double next_line_ = first_line_gap;
  double next_note_ = 0;
  std::optional<Ticker> ticker_;
};

}  // namespace lissom::runner
