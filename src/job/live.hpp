#pragma once

#include "config/value.hpp"

namespace lissom {

/// Whether a case talks to another program over standard input and output. Only one case can.
inline bool is_live(const config::Value& config) {
  return config.has("tracker") && config["tracker"].has("live") && config["tracker"]["live"].flag();
}

}  // namespace lissom
