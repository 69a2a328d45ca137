#pragma once

#include <functional>

#include "comm/communicator.hpp"

namespace lissom {

/// Runs `body` on `count` ranks that are threads of this process, and waits for them. If one
/// throws, the others are thrown out of their collectives and its exception is passed on.
void run_on_thread_ranks(int count, const std::function<void(Communicator&)>& body);

}  // namespace lissom
