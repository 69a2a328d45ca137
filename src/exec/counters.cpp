#include "exec/counters.hpp"

#include <algorithm>

namespace lissom {

void Counters::add(std::string_view name, std::string_view unit, double seconds, double work) {
  const std::scoped_lock lock(mutex_);
  auto total = std::ranges::find(totals_, name, &PhaseTotal::name);
  if (total == totals_.end()) {
    total = totals_.insert(total, {.name = std::string(name), .unit = std::string(unit)});
  }
  ++total->calls;
  total->seconds += seconds;
  total->work += work;
}

std::vector<PhaseTotal> Counters::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

}  // namespace lissom
