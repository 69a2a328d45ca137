#pragma once

#include "config/value.hpp"

namespace lissom {

/// Whether a case talks to another program over standard input and output. Only one case can.
inline bool is_live(const config::Value& config) {
  return config.has("tracker") && config["tracker"].has("live") && config["tracker"]["live"].flag();
}

/// A job that is also this may have to wait for input. The runner does the waiting, in short
/// spells, so that it still heeds signals and the wall time.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  /// Waits for a moment at most. True once the start, or after it the next step, can go ahead.
  virtual bool is_ready() = 0;
};

}  // namespace lissom
