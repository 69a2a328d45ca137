#pragma once

#include <stdexcept>

// NOLINTBEGIN: these names are NVIDIA's.

namespace thrust {

struct system_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace thrust

// NOLINTEND
