#pragma once

// What Linux says about this process and its machine.

#include <optional>
#include <string>

#include "base/index.hpp"

namespace lissom {

std::string host_name();

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// The first line of a file in /proc or /sys; empty if it cannot be read.
std::string system_line(const std::string& path);

/// Equal for two processes exactly when they see the same process ids. Empty if that is unknown.
std::string process_table_id();

/// When a live process started, which tells it from a later one with its id. Empty if there is
/// none.
std::string process_start(Index process);

Index peak_memory_bytes();

}  // namespace lissom
