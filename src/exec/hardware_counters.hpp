#pragma once

#include <array>

#include "base/index.hpp"

namespace lissom {

/// Counts what the calling thread, and the threads that it makes later, do in user space.
class HardwareCounters {
 public:
  HardwareCounters();
  ~HardwareCounters();
  HardwareCounters(const HardwareCounters&) = delete;
  HardwareCounters& operator=(const HardwareCounters&) = delete;

  /// -1 where the kernel or the hypervisor does not allow it.
  Index cycles() const;
  Index instructions() const;

 private:
  std::array<int, 2> events_;
};

}  // namespace lissom
