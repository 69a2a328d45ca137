#include "kinds/manipulation/manipulation.hpp"

#include <algorithm>

#include "kinds/manipulation/agent/long_case.hpp"
#include "kinds/manipulation/jobs.hpp"

namespace lissom::kinds {
namespace {

const tasks::TaskCase& task_case(const Case* read) {
  return dynamic_cast<const tasks::TaskCase&>(*read);
}

std::unique_ptr<Job> start(std::span<const Case* const> cases, const JobContext& context) {
  if (const auto* const staged = dynamic_cast<const tasks::LongCase*>(cases.front())) {
    return start_long_task(*staged, context);
  }
  const tasks::TaskCase& first = task_case(cases.front());
  if (first.search) return start_search(first, context);
  std::vector<tasks::Rollout> rollouts(cases.size());
  std::ranges::transform(cases, rollouts.begin(),
                         [](const Case* read) { return task_case(read).rollout; });
  return start_rollouts(first, std::move(rollouts), {}, context);
}

}  // namespace

Kind manipulation_kind() {
  return {.name = "manipulation",
          .about = "Robot arms that handle ropes and wires, and six ways to find their actions.",
          .keys = tasks::manipulation_keys,
          .read = tasks::read_task_case,
          .start = start};
}

}  // namespace lissom::kinds
