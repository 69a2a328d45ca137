#pragma once

// Spools, ledgers and checkpoints are runs of records. A record is its length and its checksum,
// eight bytes each, and then its bytes, so one that a kill cut short is never taken for whole.

#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace lissom::store {

constexpr Index record_head_bytes = 16;

void write_record(const File& file, std::string_view bytes);

/// The record at `offset`, which moves past it. Nothing if it is absent, cut short or damaged.
std::optional<std::string> read_record(const File& file, Index& offset);

}  // namespace lissom::store
