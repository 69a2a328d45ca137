#include "kinds/rod/rod.hpp"

#include "kinds/rod/identify/case.hpp"
#include "kinds/rod/job.hpp"

namespace lissom::kinds {
namespace {

std::unique_ptr<Case> read(const config::Value& config, const CaseContext& context) {
  if (config.has("identify")) return rods::read_fit_case(config, context);
  return rods::read_rod_case(config, context, config.has("gradient"));
}

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  if (const auto* const fit = dynamic_cast<const rods::FitCase*>(cases.front())) {
    return rods::start_fit(*fit, context);
  }
  const bool is_explicit =
      dynamic_cast<const rods::RodCase&>(*cases.front()).method == rods::Method::symplectic;
  return is_explicit ? rods::start_explicit(cases, context) : rods::start_implicit(cases, context);
}

}  // namespace

Kind rod_kind() {
  return {.name = "rod",
          .about = "Elastic rods, ropes and cables, with grippers, rigid bodies and MPM bodies.",
          .keys = rods::rod_keys,
          .read = read,
          .start = start};
}

}  // namespace lissom::kinds
