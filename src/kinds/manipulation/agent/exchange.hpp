#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kinds/manipulation/agent/options.hpp"

namespace lissom::kinds::tasks {

/// Collective: the first rank asks, unless the run's folder or the replay has the answer. The
/// record is added to those so far. `read` is given each answer, the last of which stands, and
/// throws an InputError for one that will not do.
chat::Exchange exchange(const ModelOptions& model, const chat::Question& question,
                        const std::function<void(const std::string&)>& read, Communicator& ranks,
                        std::vector<std::string>& records);

}  // namespace lissom::kinds::tasks
