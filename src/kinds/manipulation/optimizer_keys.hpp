#pragma once

// The key `optimizer`. docs/manipulation.md describes it.

#include <optional>

#include "job/kind.hpp"
#include "optimize/optimizer.hpp"
#include "studies/manipulation/environment.hpp"

namespace lissom::kinds::tasks {

config::Key optimizer_key();

/// Nothing for idle, replay and policy, which do not search. It has no initial actions.
std::optional<optimize::Settings> read_search(const config::Value& optimizer,
                                              const manipulation::Task& task,
                                              const CaseContext& context);

/// The job adds the processor.
manipulation::Settings read_environment(const config::Value& optimizer, Precision precision);

}  // namespace lissom::kinds::tasks
