#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "job/state.hpp"
#include "runner/work/recorder.hpp"
#include "runner/work/workplace.hpp"

namespace lissom::runner {

/// A case as a checkpoint gives it to one rank.
struct RestoredCase {
  Index step = 0;
  store::SpooledCase recorded;
  State state;
};

/// Collective. From the newest checkpoint of a case that is sound on every rank, if there is one.
std::optional<RestoredCase> restore_case(Worker& worker, Index number);

/// Collective. Makes the other ranks' frames of a case durable, so that rank 0 may name them.
void settle_pieces(Worker& worker, Recorder& recorder);

/// The checkpoints that one job writes, of which it keeps the last two.
class Checkpoints {
 public:
  struct Running {
    Index number = 0;
    Index step = 0;
    Recorder* recorder = nullptr;
    State state;
  };

  explicit Checkpoints(Worker& worker) : worker_(worker) {}

  /// Collective.
  void write(std::span<Running> cases);
  /// Once the job's cases have ended. The files stay until that is durable.
  void retire();

 private:
  Worker& worker_;
  /// Oldest first: a checkpoint, and then its share files. Rank 0 alone lists and removes them.
  std::deque<std::vector<std::filesystem::path>> files_;
};

}  // namespace lissom::runner
