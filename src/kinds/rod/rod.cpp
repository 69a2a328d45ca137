#include "kinds/rod/rod.hpp"

#include "kinds/rod/job.hpp"

namespace lissom::kinds {

Kind rod_kind() {
  return {.name = "rod",
          .about = "Elastic rods, ropes and cables, with grippers, rigid bodies and MPM bodies.",
          .keys = rods::rod_keys,
          .read = rods::read_rod_case,
          .start = rods::start_explicit};
}

}  // namespace lissom::kinds
