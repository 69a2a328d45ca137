#pragma once

#include <stdexcept>

namespace lissom {

/// What the process tells its caller. Users' scripts depend on these values.
enum class ExitCode : unsigned char {
  finished = 0,
  machine_failed = 1,
  bad_input = 2,
  case_failed = 3,
  resumable = 75,
};

/// The user must change something. The message says where, what was found and what is allowed.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The disk, the memory or the device failed us.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Guards against our own bugs, in release builds too. Never for checking input.
inline void expect(bool condition, const char* broken_rule) {
  if (!condition) throw std::logic_error(broken_rule);
}

}  // namespace lissom
