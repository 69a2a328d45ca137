#pragma once

#include <functional>
#include <optional>
#include <string>

#include "comm/communicator.hpp"
#include "exec/processor.hpp"
#include "job/kind.hpp"
#include "runner/errors.hpp"
#include "runner/plan/part.hpp"
#include "runner/stop.hpp"

namespace lissom::runner {

struct Build {
  std::string version;
  std::string commit;
  std::string flags;
  /// Differs between any two programs: version, commit and a hash of the executable.
  std::string id;
};

struct RunOptions {
  /// Nothing for `auto`.
  std::optional<DeviceKind> device;
  /// 0 for this rank's share of the cores.
  int threads = 0;
  Part part;
  bool overwrite = false;
  bool allow_mixed = false;
};

/// What one invocation of the program hands to the runner.
struct Session {
  Kinds kinds;
  Build build;
  Communicator& world;
  Stop& stop;
  /// Reports an error of this rank alone and ends all ranks. Any thread may call it. Empty where
  /// there is one rank, whose errors are simply thrown.
  std::function<void(const Failure&)> abort_all;
};

}  // namespace lissom::runner
