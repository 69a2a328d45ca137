#pragma once

// What tests can ask of the emulated GPU. docs/cuda.md lists the environment variables that steer
// it; they are read at each call.

#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::emulation {

/// All that the process has asked of the GPU since the last call of take_activity().
struct Activity {
  Index launches = 0;
  Index waits = 0;
  Index uploaded_bytes = 0;
  Index downloaded_bytes = 0;
  /// The profiler ranges that were opened and closed, without repeats.
  std::vector<std::string> ranges;
};

Activity take_activity();

}  // namespace lissom::emulation
