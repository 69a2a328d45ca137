#include "kinds/rod/rod.hpp"

#include "kinds/rod/job.hpp"

namespace lissom::kinds {
namespace {

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  const bool is_explicit =
      dynamic_cast<const rods::RodCase&>(*cases.front()).method == rods::Method::symplectic;
  return is_explicit ? rods::start_explicit(cases, context) : rods::start_implicit(cases, context);
}

}  // namespace

Kind rod_kind() {
  return {.name = "rod",
          .about = "Elastic rods, ropes and cables, with grippers, rigid bodies and MPM bodies.",
          .keys = rods::rod_keys,
          .read = rods::read_rod_case,
          .start = start};
}

}  // namespace lissom::kinds
