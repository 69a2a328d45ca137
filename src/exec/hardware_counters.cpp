#include "exec/hardware_counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace lissom {
namespace {

int open_event(perf_hw_id event) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_HARDWARE;
  attributes.config = event;
  attributes.inherit = 1;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  return static_cast<int>(
      ::syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

Index read_event(int event) {
  std::array<Index, 3> reading{};
  const auto& [count, enabled, running] = reading;
  if (event < 0 || ::read(event, reading.data(), sizeof reading) < 0 || running == 0) return -1;
  // Another profiler may have had the counter for part of the time.
  return static_cast<Index>(static_cast<double>(count) * static_cast<double>(enabled) /
                            static_cast<double>(running));
}

}  // namespace

HardwareCounters::HardwareCounters()
    : events_{open_event(PERF_COUNT_HW_CPU_CYCLES), open_event(PERF_COUNT_HW_INSTRUCTIONS)} {}

HardwareCounters::~HardwareCounters() {
  for (const int event : events_) {
    if (event >= 0) ::close(event);
  }
}

Index HardwareCounters::cycles() const { return read_event(events_[0]); }
Index HardwareCounters::instructions() const { return read_event(events_[1]); }

}  // namespace lissom
