#pragma once

#include "config/key.hpp"
#include "config/value.hpp"

namespace lissom {

/// For a kind that can find an equilibrium. A static case needs no `time`: it takes one step, in
/// which its job solves, so its frames are the start at time 0 and the equilibrium at time 1.
inline config::Key mode_key() {
  return config::choice("mode", {"dynamic", "static"},
                        "static solves for equilibrium, needs no time, and writes two frames: "
                        "before and after.")
      .or_default("dynamic");
}

inline bool is_static(const config::Value& config) {
  return config.has("mode") && config["mode"].is("static");
}

}  // namespace lissom
